#include "compiler/lower/effects.h"

#include "compiler/lower/storage.h"

static void add_to_field(Lowering *lowering, int32_t field, Set points) {
    if (field != NO_INDEX)
        store_value(lowering, field, unite(lowering->code, load_set(lowering, field), points).operand);
}

void touch(Lowering *lowering, Set points) {
    add_to_field(lowering, lowering->layout.touched, points);
}

bool has_turn_record(const Lowering *lowering) {
    const TypedGame *game = lowering->game;
    return game->uses_touched || game->uses_captured || game->uses_moved || game->uses_victim;
}

Operand read_turn_record(Lowering *lowering, int32_t field) {
    const View *view = &lowering->view;
    if (!view->resolution)
        return emit_load(lowering->code, field, constant(lowering->code, 0));
    lowering->code->load_count++; /* within `old` it would be another */
    return (view->reading == READING_OLD ? view->resolution->old_record
                                         : view->resolution->arrival_record)[field];
}

const Operand *copy_turn_record(Lowering *lowering) {
    const Layout *layout = &lowering->layout;
    const int32_t fields[] = {layout->touched, layout->captured, layout->moved, layout->victim};
    Operand *record = ARENA_ARRAY(lowering->arena, Operand, lowering->program->field_count);
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
        if (fields[i] != NO_INDEX)
            record[fields[i]] = read_turn_record(lowering, fields[i]);
    return record;
}

void clear_turn_record(Lowering *lowering) {
    clear_field(lowering, lowering->layout.touched);
    clear_field(lowering, lowering->layout.captured);
    clear_field(lowering, lowering->layout.moved);
    clear_field(lowering, lowering->layout.victim);
}

static void record_withdrawal(Lowering *lowering, uint32_t kind, int side, Set gone) {
    Builder *code = lowering->code;
    const Layout *layout = &lowering->layout;
    touch(lowering, gone);
    if (lowering->program->kinds[kind].is_neutral || side == lowering->view.me)
        return;
    add_to_field(lowering, layout->captured, gone);
    if (layout->victim != NO_INDEX) {
        const Int before = load_int(lowering, layout->victim);
        store_value(lowering, layout->victim,
                    choose(code, has_any(code, gone), constant(code, kind), before).operand);
    }
}

static void withdraw_unit_if(Lowering *lowering, uint32_t kind, int side, Int element, Int condition) {
    Builder *code = lowering->code;
    const int32_t field = piece_field(lowering, kind, side);
    const Int point = {emit_load(code, field, element)};
    const Int nowhere = constant(code, NOWHERE);
    record_withdrawal(lowering, kind, side, single(code, choose(code, condition, point, nowhere)));
    emit_store(code, field, element, choose(code, condition, nowhere, point).operand);
}

static void withdraw_kind(Lowering *lowering, uint32_t kind, int side, Set points) {
    Builder *code = lowering->code;
    const int32_t field = piece_field(lowering, kind, side);
    if (is_always_empty(code, points))
        return;
    if (!holds_units(lowering, field)) {
        const Set before = load_set(lowering, field);
        record_withdrawal(lowering, kind, side, intersect(code, before, points));
        store_value(lowering, field, subtract(code, before, points).operand);
        return;
    }
    for (Elements each = elements_of(lowering, field, CHANGES_STATE); next_element(&each);) {
        const Int point = load_element(lowering, field, each.element).scalar;
        withdraw_unit_if(lowering, kind, side, each.element, has_member(code, points, point));
    }
}

/* A neutral kind has one field, which is visited as side 0's. */
static int side_count_of(const Lowering *lowering, uint32_t kind) {
    return lowering->program->kinds[kind].is_neutral ? 1 : SIDE_COUNT;
}

void withdraw_all(Lowering *lowering, Set points) {
    for (uint32_t kind = 0; kind < lowering->program->kind_count; kind++)
        for (int side = 0; side < side_count_of(lowering, kind); side++)
            withdraw_kind(lowering, kind, side, points);
}

void withdraw_side(Lowering *lowering, int side, Set points) {
    for (uint32_t kind = 0; kind < lowering->program->kind_count; kind++)
        if (!lowering->program->kinds[kind].is_neutral)
            withdraw_kind(lowering, kind, side, points);
}

static Set points_if(Builder *code, Int condition, Set points) {
    return choose_set(code, condition, points, no_points(code));
}

void withdraw_piece(Lowering *lowering, Value piece, Set points) {
    for (uint32_t kind = 0; kind < lowering->program->kind_count; kind++)
        for (int side = 0; side < side_count_of(lowering, kind); side++)
            withdraw_kind(lowering, kind, side,
                          points_if(lowering->code, is_piece(lowering, piece, kind, side), points));
}

void withdraw_unit(Lowering *lowering, Int unit) {
    Builder *code = lowering->code;
    for (uint32_t kind = 0; kind < lowering->program->kind_count; kind++) {
        for (int side = 0; side < side_count_of(lowering, kind); side++) {
            const int32_t field = piece_field(lowering, kind, side);
            const Int is_here = is_unit_of(lowering, unit, field);
            if (!is_always(code, is_here, 0))
                withdraw_unit_if(lowering, kind, side,
                                 plus_number(code, unit, -lowering->layout.first_units[field]), is_here);
        }
    }
}

/* Moves the first unit that stands on `from`, which may be NOWHERE. Returns whether there was one. */
static Int move_first_unit(Lowering *lowering, int32_t field, Int from, Int to) {
    Builder *code = lowering->code;
    const Cell is_done = int_cell(code, constant(code, 0));
    for (Elements each = elements_of(lowering, field, CHANGES_STATE); next_element(&each);) {
        const Int point = {emit_load(code, field, each.element)};
        const Int was_done = read_int(code, is_done, (Bounds){0, 1});
        const Int is_there = equals(code, point, from);
        emit_store(code, field, each.element,
                   choose(code, less(code, was_done, is_there), to, point).operand);
        write_cell(code, is_done, either(code, was_done, is_there).operand);
    }
    return read_int(code, is_done, (Bounds){0, 1});
}

void add_pieces(Lowering *lowering, int32_t field, Set points, Span span) {
    Builder *code = lowering->code;
    if (is_always_empty(code, points))
        return;
    lowering->filled_fields[field] = true;
    touch(lowering, points);
    if (!holds_units(lowering, field)) {
        add_to_field(lowering, field, points);
        return;
    }
    const Field *units = &lowering->program->fields[field];
    const Int point = begin_each(code, points, CHANGES_STATE);
    const Int is_placed = move_first_unit(lowering, field, constant(code, NOWHERE), point);
    fault_unless(
        lowering, is_placed, constant(code, units->length), span,
        arena_format(lowering->arena, "%s has only {} units, and all are on the board", units->name));
    end_block(code);
}

void move_piece(Lowering *lowering, int32_t field, Int from, Int to) {
    Builder *code = lowering->code;
    const Set origin = single(code, from);
    const Set end = single(code, to);
    touch(lowering, unite(code, origin, end));
    if (holds_units(lowering, field))
        move_first_unit(lowering, field, from, to);
    else
        store_value(lowering, field,
                    unite(code, subtract(code, load_set(lowering, field), origin), end).operand);
}

bool is_in_phase(const Lowering *lowering, Phase phase) {
    return !lowering->view.resolution || lowering->view.resolution->phase == phase;
}

/* Withdraws what a piece is about to replace. In `resolve` that is first what had arrived there, and then,
 * in the piece's own phase, whatever another write has brought. */
static void make_room(Lowering *lowering, Set points, Phase phase) {
    const Reading outer = lowering->view.reading;
    if (lowering->program->board.is_shared)
        return;
    if (is_in_phase(lowering, phase))
        lowering->view.reading = READING_PRESENT;
    if (is_in_phase(lowering, phase) || is_in_phase(lowering, PHASE_WITHDRAW))
        withdraw_all(lowering, points);
    lowering->view.reading = outer;
}

void put_piece(Lowering *lowering, Value piece, Set points, Span span) {
    Builder *code = lowering->code;
    const Int is_kind = less(code, constant(code, NO_INDEX), piece.piece.kind);
    fault_unless(lowering, is_kind, piece.piece.kind, span, "`nothing` cannot be put on the board");
    const Vacancy *vacancy = lowering->view.vacancy;
    const bool is_vacant = vacancy && vacancy->point.operand == points.operand &&
                           vacancy->occupied.operand == occupied_points(lowering).operand;
    points = subtract(code, points, lowering->view.obstacles);
    if (!is_vacant)
        make_room(lowering, points, PHASE_PUT);
    if (!is_in_phase(lowering, PHASE_PUT))
        return;
    for (uint32_t kind = 0; kind < lowering->program->kind_count; kind++)
        for (int side = 0; side < side_count_of(lowering, kind); side++)
            add_pieces(lowering, piece_field(lowering, kind, side),
                       points_if(code, is_piece(lowering, piece, kind, side), points), span);
}

/* Opens a block that runs if a piece can go from `from` to `to`, and makes room for it there. */
static void begin_shift(Lowering *lowering, Int has_piece, Int from, Int to) {
    Builder *code = lowering->code;
    const Set open = subtract(code, all_points(code), lowering->view.obstacles);
    const Int goes_somewhere = both(code, has_piece, has_member(code, open, to));
    begin_if(code, both(code, goes_somewhere, negation(code, equals(code, from, to))));
    const Set end = single(code, to);
    make_room(lowering, end, PHASE_SHIFT);
    touch(lowering, unite(code, single(code, from), end));
}

/* A unit that `resolve` has withdrawn is still read where it arrived, but is not brought back. */
static Int shifted_point(Lowering *lowering, int32_t field, Int element, Int to) {
    Builder *code = lowering->code;
    if (!lowering->view.resolution)
        return to;
    const Int point = {emit_load(code, field, element)};
    return choose(code, equals_number(code, point, NOWHERE), point, to);
}

static void shift_field(Lowering *lowering, int32_t field, Int from, Int to) {
    Builder *code = lowering->code;
    if (!holds_units(lowering, field)) {
        const Set before = load_set(lowering, field);
        const Int is_there = has_member(code, before, from);
        const Set after = subtract(code, before, single(code, from));
        store_value(lowering, field, unite(code, after, points_if(code, is_there, single(code, to))).operand);
        return;
    }
    for (Elements each = elements_of(lowering, field, CHANGES_STATE); next_element(&each);) {
        const Int is_there = equals(code, load_element(lowering, field, each.element).scalar, from);
        const Int point = {emit_load(code, field, each.element)};
        const Int end = shifted_point(lowering, field, each.element, to);
        emit_store(code, field, each.element, choose(code, is_there, end, point).operand);
    }
}

void shift_pieces(Lowering *lowering, Int from, Int to) {
    begin_shift(lowering, has_member(lowering->code, occupied_points(lowering), from), from, to);
    for (uint32_t kind = 0; kind < lowering->program->kind_count && is_in_phase(lowering, PHASE_SHIFT);
         kind++)
        for (int side = 0; side < side_count_of(lowering, kind); side++)
            shift_field(lowering, piece_field(lowering, kind, side), from, to);
    end_block(lowering->code);
}

void shift_unit(Lowering *lowering, Int unit, Int to) {
    Builder *code = lowering->code;
    const Int from = unit_point(lowering, unit);
    begin_shift(lowering, less(code, constant(code, NOWHERE), from), from, to);
    for (int32_t field = 0; field < (int32_t)lowering->program->field_count; field++) {
        /* A store beyond a field's elements does nothing, so only the unit's own field changes. */
        if (!holds_units(lowering, field) || !is_in_phase(lowering, PHASE_SHIFT))
            continue;
        const Int element = plus_number(code, unit, -lowering->layout.first_units[field]);
        emit_store(code, field, element, shifted_point(lowering, field, element, to).operand);
    }
    end_block(code);
}
