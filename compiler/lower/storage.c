#include "compiler/lower/storage.h"

enum { LONGEST_UNROLLED_FIELD = 4, WIDEST_UNTESTED_BOARD = 8 /* in words */ };

static int32_t field_to_read(const Lowering *lowering, int32_t field) {
    const Layout *layout = &lowering->layout;
    if (lowering->view.reading == READING_PRESENT)
        return field;
    /* Once the units have arrived, the arrival fields hold where they came from. */
    if (lowering->view.reading == READING_OLD && layout->arrivals[field] != NO_INDEX)
        return layout->arrivals[field];
    return layout->snapshot[field] != NO_INDEX ? layout->snapshot[field] : field;
}

Value load_element(Lowering *lowering, int32_t field, Int element) {
    const Operand operand = emit_load(lowering->code, field_to_read(lowering, field), element);
    return lowering->program->fields[field].domain.type == DOMAIN_SET ? set_value((Set){operand})
                                                                      : scalar_value((Int){operand});
}

Int load_int(Lowering *lowering, int32_t field) {
    return (Int){emit_load(lowering->code, field, constant(lowering->code, 0))};
}

Set load_set(Lowering *lowering, int32_t field) {
    return (Set){emit_load(lowering->code, field, constant(lowering->code, 0))};
}

void store_value(Lowering *lowering, int32_t field, Operand value) {
    if (field != NO_INDEX)
        emit_store(lowering->code, field, constant(lowering->code, 0), value);
}

Elements elements_of(Lowering *lowering, int32_t field, StateEffect effect) {
    return (Elements){
        .code = lowering->code, .length = lowering->program->fields[field].length, .effect = effect};
}

bool next_element(Elements *elements) {
    Builder *code = elements->code;
    if (elements->length <= LONGEST_UNROLLED_FIELD) {
        elements->element = constant(code, elements->visits);
        return elements->visits++ < elements->length;
    }
    if (elements->visits++) {
        end_block(code);
        return false;
    }
    elements->element =
        begin_for(code, constant(code, 0), constant(code, elements->length - 1), elements->effect);
    return true;
}

static Operand blank_operand(Builder *code, const Domain *domain) {
    if (domain->type == DOMAIN_SET)
        return no_points(code).operand;
    const bool is_zero = domain->type == DOMAIN_INT && domain->low <= 0 && domain->high >= 0;
    return constant(code, is_zero ? 0 : domain->low).operand;
}

void clear_field(Lowering *lowering, int32_t field) {
    if (field == NO_INDEX)
        return;
    const Operand blank = blank_operand(lowering->code, &lowering->program->fields[field].domain);
    for (Elements each = elements_of(lowering, field, CHANGES_STATE); next_element(&each);)
        emit_store(lowering->code, field, each.element, blank);
}

void copy_field(Lowering *lowering, int32_t to, int32_t from) {
    for (Elements each = elements_of(lowering, from, CHANGES_STATE); next_element(&each);)
        emit_store(lowering->code, to, each.element, emit_load(lowering->code, from, each.element));
}

void restore_read_state(Lowering *lowering) {
    for (int32_t field = 0; field < lowering->program->mover_field; field++) {
        if (field_to_read(lowering, field) != field)
            copy_field(lowering, field, field_to_read(lowering, field));
        clear_field(lowering, lowering->layout.arrivals[field]);
    }
}

int32_t piece_field(const Lowering *lowering, uint32_t kind, int side) {
    return lowering->program->kinds[kind].fields[side];
}

bool holds_units(const Lowering *lowering, int32_t field) {
    return lowering->program->fields[field].role == FIELD_UNITS;
}

Set kind_points(Lowering *lowering, uint32_t kind, int side) {
    Builder *code = lowering->code;
    const int32_t field = piece_field(lowering, kind, side);
    if (!holds_units(lowering, field))
        return load_element(lowering, field, constant(code, 0)).set;
    if (lowering->program->fields[field].length == 1)
        return single(code, load_element(lowering, field, constant(code, 0)).scalar);
    const Cell points = set_cell(code, no_points(code));
    /* On a wide board a test costs far less than the sets that it saves, where units are off the board. */
    const bool is_wide = lowering->program->board.words > WIDEST_UNTESTED_BOARD;
    for (Elements each = elements_of(lowering, field, KEEPS_STATE); next_element(&each);) {
        const Int point = load_element(lowering, field, each.element).scalar;
        if (is_wide)
            begin_if(code, less(code, constant(code, NOWHERE), point));
        unite_into_cell(code, points, single(code, point));
        if (is_wide)
            end_block(code);
    }
    return read_set(code, points);
}

Int is_piece(Lowering *lowering, Value piece, uint32_t kind, int side) {
    Builder *code = lowering->code;
    const Int has_side = lowering->program->kinds[kind].is_neutral
                             ? constant(code, side == 0)
                             : equals_number(code, piece.piece.side, side);
    return both(code, has_side, equals_number(code, piece.piece.kind, kind));
}

Set piece_points(Lowering *lowering, Value piece) {
    Builder *code = lowering->code;
    Set points = no_points(code);
    for (uint32_t kind = 0; kind < lowering->program->kind_count; kind++) {
        for (int side = 0; side < SIDE_COUNT; side++) {
            const Int is_it = is_piece(lowering, piece, kind, side);
            if (!is_always(code, is_it, 0))
                points = choose_set(code, is_it, kind_points(lowering, kind, side), points);
        }
    }
    return points;
}

static Set points_of_kinds(Lowering *lowering, int side, bool are_neutral) {
    Set points = no_points(lowering->code);
    for (uint32_t kind = 0; kind < lowering->program->kind_count; kind++)
        if (lowering->program->kinds[kind].is_neutral == are_neutral)
            points = unite(lowering->code, points, kind_points(lowering, kind, side));
    return points;
}

Set side_points(Lowering *lowering, int side) {
    return points_of_kinds(lowering, side, false);
}

/* A slide asks for them once for each direction. */
Set occupied_points(Lowering *lowering) {
    Builder *code = lowering->code;
    code->load_count++;
    if (lowering->occupied.era == code->era && lowering->occupied.reading == lowering->view.reading)
        return lowering->occupied.points;
    Set points = points_of_kinds(lowering, 0, true);
    for (int side = 0; side < SIDE_COUNT; side++)
        points = unite(code, points, side_points(lowering, side));
    lowering->occupied.era = code->era;
    lowering->occupied.reading = lowering->view.reading;
    lowering->occupied.points = points;
    return points;
}

Set empty_points(Lowering *lowering) {
    const Set open = subtract(lowering->code, all_points(lowering->code), lowering->view.obstacles);
    return subtract(lowering->code, open, occupied_points(lowering));
}

Int kind_at(Lowering *lowering, Int point) {
    Builder *code = lowering->code;
    Int found = constant(code, NO_INDEX);
    for (uint32_t kind = lowering->program->kind_count; kind-- > 0;) {
        const Set first_sides = kind_points(lowering, kind, 0);
        const Int is_there =
            has_member(code, unite(code, first_sides, kind_points(lowering, kind, 1)), point);
        found = choose(code, is_there, constant(code, kind), found);
    }
    return found;
}

Int is_unit_of(Lowering *lowering, Int unit, int32_t field) {
    Builder *code = lowering->code;
    if (!holds_units(lowering, field))
        return constant(code, 0);
    const int64_t first = lowering->layout.first_units[field];
    const Int low = constant(code, first);
    return is_between(code, unit, low, constant(code, first + lowering->program->fields[field].length - 1));
}

Int unit_point(Lowering *lowering, Int unit) {
    Builder *code = lowering->code;
    Int point = constant(code, NOWHERE);
    for (int32_t field = 0; field < (int32_t)lowering->program->field_count; field++) {
        const Int is_here = is_unit_of(lowering, unit, field);
        if (is_always(code, is_here, 0))
            continue;
        const Int element = plus_number(code, unit, -lowering->layout.first_units[field]);
        point = choose(code, is_here, load_element(lowering, field, element).scalar, point);
    }
    return point;
}
