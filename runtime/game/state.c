#include "runtime/game/state.h"

#include <stdlib.h>

#include "runtime/base/hash.h"

State *state_new(const Program *program, size_t count) {
    return calloc(count, program->state_size);
}

bool state_equal(const Program *program, const State *left, const State *right) {
    return memcmp(left, right, program->identity_size) == 0;
}

uint64_t state_hash(const Program *program, const State *state) {
    return hash_bytes(state, program->identity_size);
}

static size_t element_offset(const Field *field, uint32_t element) {
    return field->offset + (size_t)element * field->size;
}

int64_t state_integer(const State *state, const Field *field, uint32_t element) {
    const void *place = (const char *)state + element_offset(field, element);
    switch (field->size) {
    case sizeof(int8_t): return *(const int8_t *)place;
    case sizeof(int16_t): return *(const int16_t *)place;
    case sizeof(int32_t): return *(const int32_t *)place;
    default: return *(const int64_t *)place;
    }
}

void state_put_integer(State *state, const Field *field, uint32_t element, int64_t value) {
    void *place = (char *)state + element_offset(field, element);
    switch (field->size) {
    case sizeof(int8_t): *(int8_t *)place = (int8_t)value; break;
    case sizeof(int16_t): *(int16_t *)place = (int16_t)value; break;
    case sizeof(int32_t): *(int32_t *)place = (int32_t)value; break;
    default: *(int64_t *)place = value; break;
    }
}

const Word *state_set(const State *state, const Field *field, uint32_t element) {
    return (const Word *)((const char *)state + element_offset(field, element));
}

Word *state_writable_set(State *state, const Field *field, uint32_t element) {
    return (Word *)((char *)state + element_offset(field, element));
}

int state_mover(const Program *program, const State *state) {
    return state_integer(state, &program->fields[program->mover_field], 0) != 0;
}

bool state_is_mid_turn(const Program *program, const State *state) {
    return program->pending_field != NO_INDEX &&
           state_integer(state, &program->fields[program->pending_field], 0) != 0;
}

static const Field *piece_field(const Program *program, int kind, int side) {
    return &program->fields[program->kinds[kind].fields[side]];
}

static void add_pieces(const Board *board, const State *state, const Field *field, Word *result) {
    if (field->role == FIELD_PIECES) {
        set_union(result, result, state_set(state, field, 0), board->words);
        set_intersect(result, result, board->points, board->words);
        return;
    }
    for (uint32_t unit = 0; unit < field->length; unit++) {
        const int64_t point = state_integer(state, field, unit);
        if (set_has(board->points, point, board->words))
            set_add(result, (Point)point);
    }
}

void state_pieces(const Program *program, const State *state, int kind, int side, Word *result) {
    set_clear(result, program->board.words);
    add_pieces(&program->board, state, piece_field(program, kind, side), result);
}

void state_occupied(const Program *program, const State *state, Word *result) {
    set_clear(result, program->board.words);
    for (int kind = 0; kind < (int)program->kind_count; kind++)
        for (int side = 0; side < SIDE_COUNT; side++)
            add_pieces(&program->board, state, piece_field(program, kind, side), result);
}

/* Returns the first unit on `point`, which may be NOWHERE, or NO_INDEX. */
static int64_t find_unit(const State *state, const Field *field, Point point) {
    for (uint32_t unit = 0; unit < field->length; unit++)
        if (state_integer(state, field, unit) == point)
            return unit;
    return NO_INDEX;
}

static bool stands_on(const Program *program, const State *state, const Field *field, Point point) {
    if (field->role == FIELD_PIECES)
        return set_has(state_set(state, field, 0), point, program->board.words);
    return point != NOWHERE && find_unit(state, field, point) != NO_INDEX;
}

bool state_piece_at(const Program *program, const State *state, Point point, int *kind, int *side) {
    for (int each_kind = 0; each_kind < (int)program->kind_count; each_kind++) {
        for (int each_side = 0; each_side < SIDE_COUNT; each_side++) {
            if (!stands_on(program, state, piece_field(program, each_kind, each_side), point))
                continue;
            *kind = each_kind;
            *side = program->kinds[each_kind].is_neutral ? NO_INDEX : each_side;
            return true;
        }
    }
    return false;
}

bool state_put_piece(const Program *program, State *state, int kind, int side, Point point) {
    const Field *field = piece_field(program, kind, side);
    if (field->role == FIELD_PIECES) {
        set_add(state_writable_set(state, field, 0), point);
        return true;
    }
    const int64_t unit = find_unit(state, field, NOWHERE);
    if (unit != NO_INDEX)
        state_put_integer(state, field, (uint32_t)unit, point);
    return unit != NO_INDEX;
}
