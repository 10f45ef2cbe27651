#include "compiler/lower/domain.h"

#include "compiler/lower/storage.h"

enum { LONGEST_UNROLLED_RANGE = 64, LARGEST_UNROLLED_SET = 8, MOST_COPIES = 1024 };

Value unit_range(Lowering *lowering, Value piece) {
    Builder *code = lowering->code;
    Value range = {.tag = VALUE_RANGE, .range = {constant(code, 0), constant(code, -1)}};
    for (uint32_t kind = 0; kind < lowering->program->kind_count; kind++) {
        for (int side = 0; side < SIDE_COUNT; side++) {
            const int32_t field = piece_field(lowering, kind, side);
            if (!holds_units(lowering, field))
                continue;
            const Int is_it = is_piece(lowering, piece, kind, side);
            const int64_t first = lowering->layout.first_units[field];
            const int64_t last = first + lowering->program->fields[field].length - 1;
            range.range.low = choose(code, is_it, constant(code, first), range.range.low);
            range.range.high = choose(code, is_it, constant(code, last), range.range.high);
        }
    }
    return range;
}

Int is_unit_on_board(Lowering *lowering, Int unit) {
    return less(lowering->code, constant(lowering->code, NOWHERE), unit_point(lowering, unit));
}

/* Returns, as the members of a set, the places from `first` of the units on the board, up to `last`. */
static Operand roll_call(Lowering *lowering, Int first, Int last) {
    Builder *code = lowering->code;
    const Cell present = set_cell(code, no_points(code));
    const Int unit = begin_for(code, first, last, KEEPS_STATE);
    const Int place = arithmetic(code, OP_SUBTRACT, unit, first);
    const Int member = choose(code, is_unit_on_board(lowering, unit), place, constant(code, NOWHERE));

    /* The members are no points, so the algebra's facts would be false of them. */
    const Operand one = emit(code, OP_SINGLE, member.operand, 0, 0);
    write_cell(code, present, emit(code, OP_UNION, present.operand, one, 0));
    end_block(code);
    return present.operand;
}

/* The body may put and remove units, so those on the board are noted first, a set's width to a page. */
static Int begin_loop_over_noted_units(Lowering *lowering, Value units) {
    Builder *code = lowering->code;
    const int64_t width = (int64_t)lowering->program->board.words * WORD_BITS;
    const int64_t page_count = (bounds_of(code, domain_size(lowering, units)).high + width - 1) / width;
    Operand *pages = ARENA_ARRAY(lowering->arena, Operand, page_count);
    for (int64_t i = 0; i < page_count; i++) {
        const Int first = plus_number(code, units.range.low, i * width);
        const Int last = arithmetic(code, OP_MINIMUM, plus_number(code, first, width - 1), units.range.high);
        pages[i] = roll_call(lowering, first, last);
    }

    const Int page = begin_for(code, constant(code, 0), constant(code, page_count - 1), CHANGES_STATE);
    Operand places = no_points(code).operand;
    for (int64_t i = 0; i < page_count; i++)
        places = emit(code, OP_SET_SELECT, equals_number(code, page, i).operand, pages[i], places);
    const Int place = begin_places(code, (Set){places}, CHANGES_STATE);
    const Int unit = plus(code, plus(code, units.range.low, times_number(code, page, width)), place);
    const Bounds bounds = {bounds_of(code, units.range.low).low, bounds_of(code, units.range.high).high};
    return with_bounds(code, (Int){emit(code, OP_COPY, unit.operand, 0, 0)}, bounds);
}

Int begin_loop(Lowering *lowering, Value domain, StateEffect effect) {
    Builder *code = lowering->code;
    if (domain.tag == VALUE_SET)
        return begin_each(code, domain.set, effect);
    if (domain.tag == VALUE_RANGE)
        return begin_for(code, domain.range.low, domain.range.high, effect);
    if (effect == CHANGES_STATE)
        return begin_loop_over_noted_units(lowering, unit_range(lowering, domain));
    const Int unit = begin_loop(lowering, unit_range(lowering, domain), effect);
    begin_if(code, is_unit_on_board(lowering, unit));
    return unit;
}

Int domain_size(Lowering *lowering, Value domain) {
    Builder *code = lowering->code;
    if (domain.tag == VALUE_SET)
        return count_of(code, domain.set);
    if (domain.tag == VALUE_LIST)
        return domain.list.length;
    if (domain.tag == VALUE_RANGE) {
        const Int size =
            plus_number(code, arithmetic(code, OP_SUBTRACT, domain.range.high, domain.range.low), 1);
        return arithmetic(code, OP_MAXIMUM, size, constant(code, 0));
    }
    const uint32_t depth = block_depth(code);
    const Cell count = int_cell(code, constant(code, 0));
    begin_loop(lowering, domain, KEEPS_STATE);
    add_to_cell(code, count, constant(code, 1));
    end_blocks_to(code, depth);
    return read_int(code, count, (Bounds){0, lowering->layout.unit_count});
}

bool is_exhausted_domain(const Lowering *lowering, Value domain) {
    const Builder *code = lowering->code;
    switch (domain.tag) {
    case VALUE_SET: return is_always_empty(code, domain.set);
    case VALUE_LIST: return domain.list.count == 0;
    case VALUE_RANGE: return bounds_of(code, domain.range.low).low > bounds_of(code, domain.range.high).high;
    default: return false;
    }
}

static bool is_constant_range(Value domain) {
    return domain.tag == VALUE_RANGE && operand_is_constant(domain.range.low.operand) &&
           operand_is_constant(domain.range.high.operand);
}

bool take_member(Lowering *lowering, Value *domain, Value *member, Int *exists) {
    Builder *code = lowering->code;
    if (is_exhausted_domain(lowering, *domain) || !lowering_may_go_on(lowering))
        return false;
    *exists = constant(code, 1);
    if (domain->tag == VALUE_LIST) {
        *exists = less(code, constant(code, 0), domain->list.length);
        *member = *domain->list.members++;
        domain->list.count--;
        domain->list.length = plus_number(code, domain->list.length, -1);
    } else if (is_constant_range(*domain)) {
        *member = scalar_value(domain->range.low);
        domain->range.low = plus_number(code, domain->range.low, 1);
    } else if (domain->tag == VALUE_SET && operand_is_constant(domain->set.operand) &&
               lowering->program->board.slots <= LARGEST_TABLED_BOARD) {
        *member = scalar_value(first_member(code, domain->set));
        domain->set = subtract(code, domain->set, single(code, member->scalar));
    } else {
        return false;
    }
    return true;
}

bool is_worth_unrolling(Lowering *lowering, Value domain) {
    if (domain.tag == VALUE_LIST)
        return true;
    const bool is_constant_set = domain.tag == VALUE_SET && operand_is_constant(domain.set.operand);
    if (!is_constant_set && !is_constant_range(domain))
        return false;
    const int64_t size = bounds_of(lowering->code, domain_size(lowering, domain)).high;
    return size <= (is_constant_set ? LARGEST_UNROLLED_SET : LONGEST_UNROLLED_RANGE) &&
           size * lowering->view.copies <= MOST_COPIES;
}

void count_copies(Lowering *lowering, Value domain) {
    const int64_t size = bounds_of(lowering->code, domain_size(lowering, domain)).high;
    const int64_t copies = size > MOST_COPIES ? size : size * lowering->view.copies;
    lowering->view.copies = copies > MOST_COPIES ? MOST_COPIES : (uint32_t)copies;
}
