#include "runtime/search/folding.h"

#include <stdlib.h>

#include "runtime/game/state.h"

static bool is_same_map(const Folding *folding, size_t left, size_t right) {
    return memcmp(symmetries_at(folding->symmetries, left)->images,
                  symmetries_at(folding->symmetries, right)->images,
                  folding->program->board.slots * sizeof(Point)) == 0;
}

static bool is_new(const Folding *folding, size_t symmetry) {
    for (size_t i = 0; i < folding->count; i++)
        if (is_same_map(folding, folding->members[i], symmetry))
            return false;
    return !is_same_map(folding, 0, symmetry);
}

bool folding_open(Folding *folding, const Program *program, const State *root) {
    *folding = (Folding){
        .program = program,
        .symmetries = symmetries_new(program, SIDES_KEPT),
        .members = calloc(program->symmetry_count + 1, sizeof(size_t)),
    };
    State *image = state_new(program, 1);
    const bool has_memory = folding->symmetries && folding->members && image;
    for (size_t i = 1; has_memory && i < symmetries_count(folding->symmetries); i++) {
        symmetry_map_state(folding->symmetries, i, root, image);
        if (symmetry_holds(folding->symmetries, i, root) && state_equal(program, image, root) &&
            is_new(folding, i))
            folding->members[folding->count++] = i;
    }
    free(image);
    return has_memory;
}

static int compare(const Program *program, const State *left, const State *right) {
    const Word *left_words = (const Word *)left;
    const Word *right_words = (const Word *)right;
    for (size_t i = 0; i < program->identity_size / sizeof(Word); i++)
        if (left_words[i] != right_words[i])
            return left_words[i] < right_words[i] ? -1 : 1;
    return 0;
}

uint32_t folding_fold(const Folding *folding, State *state, State *scratch) {
    const Program *program = folding->program;
    State *least = state;
    State *image = scratch;
    uint32_t ties = 1; /* as many symmetries lead to the least image as to any other */
    for (size_t i = 0; i < folding->count; i++) {
        symmetry_map_state(folding->symmetries, folding->members[i], state, image);
        const int order = compare(program, image, least);
        ties = order < 0 ? 1 : ties + (order == 0);
        if (order < 0) {
            least = image;
            image = state_at(program, scratch, least == scratch);
        }
    }
    if (least != state)
        state_copy(program, state, least);
    return (uint32_t)(folding->count + 1) / ties;
}

void folding_free(Folding *folding) {
    symmetries_free(folding->symmetries);
    free(folding->members);
    *folding = (Folding){0};
}
