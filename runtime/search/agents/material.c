#include "runtime/search/agents/material.h"

#include "runtime/game/state.h"

static int64_t count_pieces(const Program *program, const State *state, const Field *field) {
    if (field->role == FIELD_PIECES)
        return set_count(state_set(state, field, 0), program->board.words);
    int64_t count = 0;
    for (uint32_t unit = 0; unit < field->length; unit++)
        count += state_integer(state, field, unit) != NOWHERE;
    return count;
}

Material material_of(const Program *program, const State *state) {
    Material material = {0};
    for (const Kind *kind = program->kinds; kind < program->kinds + program->kind_count; kind++) {
        const int64_t value = kind->value > INT32_MAX   ? INT32_MAX
                              : kind->value < INT32_MIN ? INT32_MIN
                                                        : kind->value;
        for (int side = 0; side < SIDE_COUNT && !kind->is_neutral; side++) {
            const int64_t count = count_pieces(program, state, &program->fields[kind->fields[side]]);
            material.counts[side] += count;
            material.values[side] += count * value;
        }
    }
    return material;
}

bool material_is_disturbed(const Material *before, const Material *after) {
    if (before->counts[0] == after->counts[0] && before->counts[1] == after->counts[1])
        return material_lead(before, 0) != material_lead(after, 0);
    return after->counts[0] + after->counts[1] < before->counts[0] + before->counts[1];
}

bool material_is_graded(const Program *program) {
    const Kind *first = NULL;
    for (const Kind *kind = program->kinds; kind < program->kinds + program->kind_count; kind++) {
        if (kind->is_neutral)
            continue;
        if (first && kind->value != first->value)
            return true;
        first = kind;
    }
    return false;
}
