#include "compiler/lower/lattice.h"

#include "compiler/lower/relation.h"

/* Returns the axis, from 0, or NO_INDEX after an error. */
static int64_t known_axis(Lowering *lowering, const Term *term, Int axis) {
    const uint32_t dimensions = lowering->program->board.dimensions;
    if (dimensions)
        return known_number_in(lowering, axis, (Bounds){1, dimensions}, term->span, "an axis of this board") -
               1;
    complain(lowering, CODE_BAD_BOARD, term->span, "this needs coordinates, which only a lattice has");
    return NO_INDEX;
}

Int lattice_point(Lowering *lowering, const Value *coordinates) {
    Builder *code = lowering->code;
    const Board *board = &lowering->program->board;
    Int slot = constant(code, 0);
    Int exists = constant(code, board->dimensions > 0);
    for (uint32_t axis = 0; axis < board->dimensions; axis++) {
        const Int offset = plus_number(code, coordinates[axis].scalar, -1);
        exists = both(code, exists, arithmetic(code, OP_BELOW, offset, constant(code, board->extent[axis])));
        slot = plus(code, slot, times_number(code, offset, board->stride[axis]));
    }
    exists = both(code, exists, has_member(code, all_points(code), slot));
    const Int point = choose(code, exists, slot, constant(code, NOWHERE));
    return with_bounds(code, point, (Bounds){NOWHERE, (int64_t)board->slots - 1});
}

Int lattice_coordinate(Lowering *lowering, const Term *term, Int point, Int axis) {
    Builder *code = lowering->code;
    const Board *board = &lowering->program->board;
    const int64_t index = known_axis(lowering, term, axis);
    if (index == NO_INDEX)
        return constant(code, 1);
    Int slot = point;
    if (index + 1 < board->dimensions)
        slot = arithmetic(code, OP_REMAINDER, slot, constant(code, board->stride[index + 1]));
    const Int coordinate =
        plus_number(code, arithmetic(code, OP_DIVIDE, slot, constant(code, board->stride[index])), 1);
    const Int is_nowhere = equals_number(code, point, NOWHERE);
    const Bounds bounds = {is_always(code, is_nowhere, 0), board->extent[index]};
    return with_bounds(code, choose(code, is_nowhere, constant(code, 0), coordinate), bounds);
}

Int lattice_extent(Lowering *lowering, const Term *term, Int axis) {
    const int64_t index = known_axis(lowering, term, axis);
    return constant(lowering->code, index == NO_INDEX ? 1 : lowering->program->board.extent[index]);
}

/* Adds the slots with this coordinate, points or not. */
static void add_plane_slots(const Board *board, uint32_t axis, uint32_t coordinate, Word *slots) {
    const uint32_t run = board->stride[axis];
    const uint32_t period = axis + 1 < board->dimensions ? board->stride[axis + 1] : board->slots;
    for (uint32_t first = (coordinate - 1) * run; first < board->slots; first += period)
        for (uint32_t slot = first; slot < first + run; slot++)
            set_add(slots, (Point)slot);
}

/* Moves the first plane by each binary digit of the distance, where a table of all would be huge. */
static Set shifted_plane(Builder *code, uint32_t axis, Int coordinate) {
    const Board *board = &code->program->board;
    Word *first = new_words(code);
    add_plane_slots(board, axis, 1, first);
    const Int distance = plus_number(code, coordinate, -1);
    const Int exists = arithmetic(code, OP_BELOW, distance, constant(code, board->extent[axis]));
    Set plane = choose_set(code, exists, constant_set(code, first), no_points(code));
    for (int64_t digit = 1; digit < board->extent[axis]; digit *= 2) {
        const Int has_digit =
            equals_number(code, arithmetic(code, OP_AND, distance, constant(code, digit)), digit);
        plane = choose_set(code, has_digit, shifted(code, plane, digit * board->stride[axis]), plane);
    }
    return intersect(code, plane, all_points(code));
}

Set lattice_plane(Lowering *lowering, const Term *term, Int axis, Int coordinate) {
    Builder *code = lowering->code;
    const Board *board = &lowering->program->board;
    const int64_t index = known_axis(lowering, term, axis);
    if (index == NO_INDEX)
        return no_points(code);

    const Bounds wanted = bounds_of(code, coordinate);
    const int64_t low = wanted.low > 1 ? wanted.low : 1;
    const int64_t high = wanted.high < board->extent[index] ? wanted.high : board->extent[index];
    if (low > high)
        return no_points(code);
    const uint32_t count = (uint32_t)(high - low + 1);
    if (wanted.low != wanted.high && board->slots > LARGEST_TABLED_BOARD)
        return shifted_plane(code, (uint32_t)index, coordinate);
    Word *planes = ARENA_ARRAY(lowering->arena, Word, (size_t)count * board->words);
    for (uint32_t i = 0; i < count; i++) {
        Word *plane = planes + (size_t)i * board->words;
        add_plane_slots(board, (uint32_t)index, (uint32_t)low + i, plane);
        set_intersect(plane, plane, board->points, board->words);
    }
    if (wanted.low == wanted.high)
        return constant_set(code, planes);
    return table_row(code, constant_table(code, true, planes, count), plus_number(code, coordinate, -low));
}

const Relation *lattice_offset(Lowering *lowering, const Term *term, const Value *distances) {
    if (known_axis(lowering, term, constant(lowering->code, 1)) == NO_INDEX)
        return relation_none(lowering);
    int64_t numbers[MAX_DIMENSIONS] = {0};
    for (uint32_t axis = 0; axis < term->operands.count; axis++) {
        numbers[axis] =
            known_number(lowering, distances[axis].scalar, term->operands.items[axis]->span, "an offset");
        if (numbers[axis] != 0 && axis >= lowering->program->board.dimensions)
            return relation_none(lowering);
    }

    /* Making one takes a pass over the board, and each line is lowered many times. */
    uint64_t *entry = index_entry(&lowering->offset_index, lowering->arena, numbers, sizeof numbers);
    if (!*entry) {
        ARENA_APPEND(lowering->arena, lowering->memos, lowering->memo_count,
                     relation_value(relation_offset(lowering, numbers)));
        *entry = lowering->memo_count;
    }
    return lowering->memos[*entry - 1].relation;
}
