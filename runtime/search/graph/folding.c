#include "runtime/search/graph/folding.h"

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

static bool has_alike_units(const Program *program) {
    for (uint32_t i = 0; i < program->field_count && !program->orders_units; i++)
        if (program->fields[i].role == FIELD_UNITS && program->fields[i].length > 1)
            return true;
    return false;
}

static void sort_field(State *state, const Field *field) {
    for (uint32_t next = 1; next < field->length; next++) {
        const int64_t point = state_integer(state, field, next);
        uint32_t unit = next;
        for (; unit && state_integer(state, field, unit - 1) > point; unit--)
            state_put_integer(state, field, unit, state_integer(state, field, unit - 1));
        state_put_integer(state, field, unit, point);
    }
}

/* A turn under way may refer to units by their numbers. */
static void sort_units(const Folding *folding, State *state) {
    const Program *program = folding->program;
    if (state_is_mid_turn(program, state))
        return;
    for (uint32_t i = 0; i < program->field_count; i++)
        if (program->fields[i].role == FIELD_UNITS)
            sort_field(state, &program->fields[i]);
}

static void map_state(const Folding *folding, size_t symmetry, const State *state, State *image) {
    symmetry_map_state(folding->symmetries, symmetry, state, image);
    if (folding->merges_units)
        sort_units(folding, image);
}

bool folding_open(Folding *folding, const Program *program, const State *root, bool may_merge_units) {
    *folding = (Folding){
        .program = program,
        .symmetries = symmetries_new(program, SIDES_KEPT),
        .members = calloc(program->symmetry_count + 1, sizeof(size_t)),
        .merges_units = may_merge_units && has_alike_units(program),
    };
    State *sorted = state_new(program, 2);
    const bool has_memory = folding->symmetries && folding->members && sorted;
    if (has_memory)
        map_state(folding, 0, root, sorted);
    for (size_t i = 1; has_memory && i < symmetries_count(folding->symmetries); i++) {
        State *image = state_at(program, sorted, 1);
        map_state(folding, i, root, image);
        if (symmetry_holds(folding->symmetries, i, root) && state_equal(program, image, sorted) &&
            is_new(folding, i))
            folding->members[folding->count++] = i;
    }
    free(sorted);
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
    if (folding->merges_units)
        sort_units(folding, state);
    for (size_t i = 0; i < folding->count; i++) {
        map_state(folding, folding->members[i], state, image);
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
