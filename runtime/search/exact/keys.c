#include "runtime/search/exact/keys.h"

#include <stdlib.h>

#include "runtime/game/state.h"

enum { FEW_PIECES = 8, POINTS_A_PIECE = 3 };

void keys_open(Keys *keys, const Program *program, bool may_fold) {
    const uint32_t share = set_count(program->board.points, program->board.words) / POINTS_A_PIECE;
    *keys = (Keys){.program = program, .most_pieces = share > FEW_PIECES ? share : FEW_PIECES};
    if (!may_fold)
        return;
    keys->symmetries = symmetries_new(program, SIDES_KEPT);
    keys->images = state_new(program, 2);
    const size_t count = keys->symmetries && keys->images ? symmetries_count(keys->symmetries) : 0;
    if (count < 2 || count >= UNFOLDED)
        keys_free(keys);
}

static bool is_crowded(const Keys *keys, const State *state) {
    const Program *program = keys->program;
    uint32_t count = 0;
    for (const Field *field = program->fields; field < program->fields + program->field_count; field++)
        if (field->role == FIELD_PIECES)
            count += set_count(state_set(state, field, 0), program->board.words);
    return count > keys->most_pieces;
}

WideHash keys_make(const Keys *keys, const State *state, WinGoal goal, Orientation *orientation) {
    const Program *program = keys->program;
    if (*orientation == UNFOLDED || !keys->symmetries || is_crowded(keys, state)) {
        *orientation = UNFOLDED;
    } else {
        *orientation = (Orientation)symmetry_canonical(keys->symmetries, state, keys->images,
                                                       state_at(program, keys->images, 1));
        state = keys->images;
    }
    return hash_bytes_tagged(state, program->identity_size,
                             (uint64_t)goal.margin * SIDE_COUNT + (uint64_t)goal.attacker);
}

WideHash keys_footprint(const Keys *keys, const State *state) {
    return hash_bytes_tagged(state, keys->program->identity_size, UINT64_MAX);
}

void keys_free(Keys *keys) {
    symmetries_free(keys->symmetries);
    free(keys->images);
    keys->symmetries = NULL;
    keys->images = NULL;
}
