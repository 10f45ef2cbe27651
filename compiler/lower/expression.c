#include "compiler/lower/expression.h"

#include <inttypes.h>

#include "compiler/lower/binder.h"
#include "compiler/lower/call.h"
#include "compiler/lower/claims.h"
#include "compiler/lower/domain.h"
#include "compiler/lower/effects.h"
#include "compiler/lower/generate.h"
#include "compiler/lower/lattice.h"
#include "compiler/lower/piece_lines.h"
#include "compiler/lower/pins.h"
#include "compiler/lower/relation.h"
#include "compiler/lower/shape.h"
#include "compiler/lower/storage.h"
#include "compiler/lower/value.h"

Int lower_scalar(Lowering *lowering, const Term *term) {
    return lower_term(lowering, term).scalar;
}

Set lower_set(Lowering *lowering, const Term *term) {
    return lower_term(lowering, term).set;
}

const Relation *lower_relation(Lowering *lowering, const Term *term) {
    return lower_term(lowering, term).relation;
}

Value bound_value(const Lowering *lowering, const Local *local) {
    const Binding *binding = lowering->view.bindings;
    while (binding->local != local)
        binding = binding->outer;
    return binding->value;
}

Value local_value(Lowering *lowering, const Local *local) {
    const Value value = bound_value(lowering, local);
    return value.tag == VALUE_CELL ? read_cell(lowering, value.cell, type_bounds(lowering, local->type))
                                   : value;
}

static Value lower_literal(Lowering *lowering, const Term *term) {
    const Board *board = &lowering->program->board;
    const bool is_hole = term->type->tag == TYPE_POINT && term->number != NOWHERE &&
                         !set_has(board->points, term->number, board->words);
    if (is_hole)
        complain(lowering, CODE_BAD_BOARD, term->span, "this point is a hole in the board");
    return scalar_value(constant(lowering->code, is_hole ? NOWHERE : term->number));
}

Value variable_array(Lowering *lowering, const Variable *variable) {
    const int32_t field = lowering->layout.variables[variable->number];
    return (Value){.tag = VALUE_ARRAY, .array = {field, 0, constant(lowering->code, 0)}};
}

static const char *index_fault_text(Lowering *lowering, const Field *field, const Domain *index) {
    if (index->type != DOMAIN_INT)
        return arena_format(lowering->arena, "`%s` has no element for `%s`", field->name,
                            index->type == DOMAIN_POINT ? "nowhere" : "nothing");
    return arena_format(lowering->arena, "`%s` has no element {}: its indexes are %" PRId64 "..%" PRId64,
                        field->name, index->low, index->high);
}

Value index_array(Lowering *lowering, const Term *term) {
    Builder *code = lowering->code;
    Value array = lower_term(lowering, term->operands.items[0]);
    const Int index = lower_scalar(lowering, term->operands.items[1]);
    if (array.array.field == NO_INDEX)
        return array;
    const Field *field = &lowering->program->fields[array.array.field];
    const Domain *domain = &field->indexes[array.array.depth++];
    const Int low = constant(code, domain->low);
    fault_unless(lowering, is_between(code, index, low, constant(code, domain->high)), index, term->span,
                 index_fault_text(lowering, field, domain));
    const Int row = times_number(code, array.array.element, domain->high - domain->low + 1);
    array.array.element = plus(code, row, plus_number(code, index, -domain->low));
    return array;
}

static Value array_or_element(Lowering *lowering, const Term *term, Value array) {
    if (term->type->tag == TYPE_ARRAY)
        return array;
    return array.array.field == NO_INDEX ? placeholder(lowering, term->type)
                                         : load_element(lowering, array.array.field, array.array.element);
}

static Value lower_index(Lowering *lowering, const Term *term) {
    Builder *code = lowering->code;
    if (term->operands.items[0]->type->tag == TYPE_ARRAY)
        return array_or_element(lowering, term, index_array(lowering, term));
    if (term->operands.items[0]->tag == TERM_EXPORT)
        return lower_export_member(lowering, term);
    const Value list = lower_term(lowering, term->operands.items[0]);
    const Int index = lower_scalar(lowering, term->operands.items[1]);
    const Int exists = is_between(code, index, constant(code, 1), list.list.length);
    fault_unless(lowering, exists, index, term->span,
                 "this list has no member {}: lists count from 1 to their length");
    return list_member(lowering, list, plus_number(code, index, -1), term->type, term->span);
}

static Value lower_guarded(Lowering *lowering, const Term *term, Int guard) {
    const Int outer = lowering->view.guard;
    lowering->view.guard = both(lowering->code, outer, guard);
    const Value value = lower_term(lowering, term);
    lowering->view.guard = outer;
    return value;
}

static Value lower_into(Lowering *lowering, const Term *term, Cell cell) {
    const Value value = lower_term(lowering, term);
    write_cell(lowering->code, cell, value_operand(value));
    return value;
}

static Value lower_if(Lowering *lowering, const Term *term) {
    Builder *code = lowering->code;
    Term *const *operands = term->operands.items;
    const Int condition = lower_scalar(lowering, operands[0]);
    if (operand_is_constant(condition.operand))
        return lower_term(lowering, operands[is_always(code, condition, 0) ? 2 : 1]);

    /* A value of several parts cannot leave a block in a cell, so both branches are worked out. */
    const Value blank = placeholder(lowering, term->type);
    if (blank.tag != VALUE_SCALAR && blank.tag != VALUE_SET) {
        const Value chosen = lower_guarded(lowering, operands[1], condition);
        const Value otherwise = lower_guarded(lowering, operands[2], negation(code, condition));
        return choose_value(lowering, condition, chosen, otherwise, operands[0]->span);
    }
    const Cell result = value_cell(lowering, blank);
    begin_if(code, condition);
    const Value chosen = lower_into(lowering, operands[1], result);
    begin_else(code);
    const Value otherwise = lower_into(lowering, operands[2], result);
    if (end_or_flatten(code))
        return choose_value(lowering, condition, chosen, otherwise, operands[0]->span);
    return read_cell(lowering, result,
                     result.holds_set
                         ? UNBOUNDED
                         : joined_bounds(bounds_of(code, chosen.scalar), bounds_of(code, otherwise.scalar)));
}

/* `and` stops at 0, and `or` at 1. */
static Int lower_logic(Lowering *lowering, const Term *term, int64_t decisive) {
    Builder *code = lowering->code;
    const Int left = lower_scalar(lowering, term->operands.items[0]);
    if (operand_is_constant(left.operand))
        return is_always(code, left, decisive) ? left : lower_scalar(lowering, term->operands.items[1]);
    const Cell result = int_cell(code, left);
    begin_if(code, decisive ? negation(code, left) : left);
    const Int right = lower_into(lowering, term->operands.items[1], result).scalar;
    if (end_or_flatten(code))
        return decisive ? either(code, left, right) : both(code, left, right);
    return read_int(code, result, joined_bounds(bounds_of(code, right), (Bounds){decisive, decisive}));
}

static Value lower_list(Lowering *lowering, const Term *term) {
    Value *members = ARENA_ARRAY(lowering->arena, Value, term->operands.count);
    for (uint32_t i = 0; i < term->operands.count; i++)
        members[i] = lower_term(lowering, term->operands.items[i]);
    return list_value(lowering, members, term->operands.count);
}

static Value lower_union(Lowering *lowering, const Term *term) {
    Value all = placeholder(lowering, term->type);
    for (uint32_t i = 0; i < term->operands.count; i++)
        all = united_values(lowering, all, lower_term(lowering, term->operands.items[i]));
    return all;
}

static Value lower_as_side(Lowering *lowering, const Term *term, int side) {
    const int outer = lowering->view.me;
    lowering->view.me = side;
    const Value value = lower_term(lowering, term);
    lowering->view.me = outer;
    return value;
}

static Value lower_as(Lowering *lowering, const Term *term) {
    Builder *code = lowering->code;
    const Int side = lower_scalar(lowering, term->operands.items[0]);
    const Term *body = term->operands.items[1];
    if (operand_is_constant(side.operand))
        return lower_as_side(lowering, body, !is_always(code, side, 0));

    const Int outer = lowering->view.guard;
    Value values[SIDE_COUNT];
    for (int each = 0; each < SIDE_COUNT; each++) {
        lowering->view.guard = both(code, outer, equals_number(code, side, each));
        values[each] = lower_as_side(lowering, body, each);
    }
    lowering->view.guard = outer;
    return choose_value(lowering, side, values[1], values[0], term->operands.items[0]->span);
}

static Value lower_old(Lowering *lowering, const Term *term) {
    const Reading outer = lowering->view.reading;
    lowering->view.reading = READING_OLD;
    const Value value = lower_term(lowering, term->operands.items[0]);
    lowering->view.reading = outer;
    return value;
}

static Int checked_bounds(Lowering *lowering, Int number, Bounds bounds, Span span) {
    if (bounds.low >= -LARGEST_NUMBER && bounds.high <= LARGEST_NUMBER)
        return number;
    complain(lowering, CODE_TOO_LARGE, span, "this number could pass 2^62")->help =
        "give the variables in it smaller ranges, or reduce it with `%` or `min`";
    return constant(lowering->code, 1);
}

Int checked_number(Lowering *lowering, Int number, Span span) {
    return checked_bounds(lowering, number, bounds_of(lowering->code, number), span);
}

static Int calculate(Lowering *lowering, const Term *term, Opcode opcode, const Value *operands) {
    Builder *code = lowering->code;
    if (opcode == OP_DIVIDE || opcode == OP_REMAINDER)
        fault_unless(lowering, less(code, constant(code, 0), operands[1].scalar), operands[1].scalar,
                     term->span, "the divisor is {}, but must be positive");
    /* A product of constants may wrap as it is folded, so its own bounds prove nothing. */
    const Int left = operands[0].scalar;
    const Int right = operands[1].scalar;
    const Bounds bounds = result_bounds(opcode, bounds_of(code, left), bounds_of(code, right));
    return checked_bounds(lowering, arithmetic(code, opcode, left, right), bounds, term->span);
}

static Int absolute(Builder *code, Int number) {
    const Int larger = arithmetic(code, OP_MAXIMUM, number, times_number(code, number, -1));
    return with_bounds(code, larger, (Bounds){0, INT64_MAX});
}

Int is_in_domain(Lowering *lowering, Value value, Value domain) {
    Builder *code = lowering->code;
    if (domain.tag == VALUE_RANGE)
        return is_between(code, value.scalar, domain.range.low, domain.range.high);
    if (domain.tag == VALUE_PIECE) {
        const Int is_present = is_unit_on_board(lowering, value.scalar);
        return both(code, is_present, is_in_domain(lowering, value, unit_range(lowering, domain)));
    }
    if (domain.tag == VALUE_SET && value.tag == VALUE_SCALAR)
        return has_member(code, domain.set, value.scalar);
    if (domain.tag == VALUE_SET) {
        const Int strays = has_any(code, subtract(code, value.set, domain.set));
        return less(code, strays, has_any(code, value.set));
    }
    Int found = constant(code, 0);
    for (uint32_t i = 0; i < domain.list.count; i++)
        found = either(code, found, values_equal(lowering, value, domain.list.members[i]));
    return found;
}

static Set to_set(Lowering *lowering, Value value) {
    if (value.tag == VALUE_SET)
        return value.set;
    if (value.tag == VALUE_SCALAR)
        return single(lowering->code, value.scalar);
    if (value.tag == VALUE_PIECE) {
        lowering->piece_reads++;
        return piece_points(lowering, value);
    }
    Set all = no_points(lowering->code);
    for (uint32_t i = 0; i < value.list.count; i++)
        all = unite(lowering->code, all, to_set(lowering, value.list.members[i]));
    return all;
}

static const Relation *to_relation(Lowering *lowering, Value value) {
    if (value.tag != VALUE_LIST)
        return value.tag == VALUE_SET ? relation_test(lowering, value.set) : value.relation;
    const Relation *all = relation_none(lowering);
    for (uint32_t i = 0; i < value.list.count; i++)
        all = relation_union(lowering, all, to_relation(lowering, value.list.members[i]));
    return all;
}

static Int only_member(Builder *code, Set set) {
    if (facts_of(code, set).is_single)
        return first_member(code, set);
    const Int is_alone = equals_number(code, count_of(code, set), 1);
    const Int first = first_member(code, set);
    return choose(code, is_alone, first, constant(code, NOWHERE));
}

static Int kind_value(Lowering *lowering, const Term *term, Int kind) {
    const uint32_t count = lowering->program->kind_count + 1;
    Value *values = ARENA_ARRAY(lowering->arena, Value, count);
    values[0] = scalar_value(constant(lowering->code, 0));
    for (uint32_t i = 1; i < count; i++)
        values[i] = scalar_value(constant(lowering->code, lowering->program->kinds[i - 1].value));
    const Int place = plus_number(lowering->code, kind, 1);
    return list_member(lowering, list_value(lowering, values, count), place, term->type, term->span).scalar;
}

static Set side_set(Lowering *lowering, const Term *term, const Value *operands, int side) {
    lowering->piece_reads++;
    if (term->tag == TERM_ATTACKERS)
        return attackers_of(lowering, operands[0].set, side);
    return term->tag == TERM_ATTACKS ? attacks_by(lowering, side) : side_points(lowering, side);
}

/* For the terms whose last operand is a side. */
static Set by_given_side(Lowering *lowering, const Term *term, const Value *operands) {
    const Int side = operands[term->operands.count - 1].scalar;
    if (operand_is_constant(side.operand))
        return side_set(lowering, term, operands, !is_always(lowering->code, side, 0));
    const Int outer = lowering->view.guard;
    Set sets[SIDE_COUNT];
    for (int each = 0; each < SIDE_COUNT; each++) {
        lowering->view.guard = both(lowering->code, outer, equals_number(lowering->code, side, each));
        sets[each] = side_set(lowering, term, operands, each);
    }
    lowering->view.guard = outer;
    return choose_set(lowering->code, side, sets[1], sets[0]);
}

static Int is_stuck(Lowering *lowering, const Term *term) {
    const View *view = &lowering->view;
    if (view->me != view->mover)
        return constant(lowering->code, 0);
    lowering->stuck_reads++;
    if (view->stuckness != STUCK_UNKNOWN)
        return constant(lowering->code, view->stuckness == STUCK_YES);
    return negation(lowering->code, look_ahead(lowering, NULL, term->span));
}

static Int scalar_result(Lowering *lowering, const Term *term, const Value *operands) {
    Builder *code = lowering->code;
    const Value first = operands[0];
    switch (term->tag) {
    case TERM_NOT: return negation(code, first.scalar);
    case TERM_ADD: return calculate(lowering, term, OP_ADD, operands);
    case TERM_SUBTRACT: return calculate(lowering, term, OP_SUBTRACT, operands);
    case TERM_MULTIPLY: return calculate(lowering, term, OP_MULTIPLY, operands);
    case TERM_DIVIDE: return calculate(lowering, term, OP_DIVIDE, operands);
    case TERM_REMAINDER: return calculate(lowering, term, OP_REMAINDER, operands);
    case TERM_MINIMUM: return calculate(lowering, term, OP_MINIMUM, operands);
    case TERM_MAXIMUM: return calculate(lowering, term, OP_MAXIMUM, operands);
    case TERM_XOR: return calculate(lowering, term, OP_XOR, operands);
    case TERM_LESS: return less(code, first.scalar, operands[1].scalar);
    case TERM_ABSOLUTE: return absolute(code, first.scalar);
    case TERM_EQUAL: return values_equal(lowering, first, operands[1]);
    case TERM_IN: return is_in_domain(lowering, first, operands[1]);
    case TERM_COUNT: return checked_number(lowering, domain_size(lowering, first), term->span);
    case TERM_TO_CONDITION: return has_any(code, first.set);
    case TERM_FIRST: return first_member(code, first.set);
    case TERM_ONLY: return only_member(code, first.set);
    case TERM_POINT: return lattice_point(lowering, operands);
    case TERM_COORDINATE: return lattice_coordinate(lowering, term, first.scalar, operands[1].scalar);
    case TERM_EXTENT: return lattice_extent(lowering, term, first.scalar);
    case TERM_ME: return constant(code, lowering->view.me);
    case TERM_THEY: return constant(code, other_side(lowering->view.me));
    case TERM_MOVER: return constant(code, lowering->view.mover);
    case TERM_KIND_AT: lowering->piece_reads++; return kind_at(lowering, first.scalar);
    case TERM_VALUE_OF: return kind_value(lowering, term, first.scalar);
    case TERM_AT: lowering->piece_reads++; return unit_point(lowering, first.scalar);
    case TERM_CAN: return look_ahead(lowering, &term->choice, term->span);
    case TERM_STUCK: return is_stuck(lowering, term);
    case TERM_MOVED: return (Int){read_turn_record(lowering, lowering->layout.moved)};
    default: return (Int){read_turn_record(lowering, lowering->layout.victim)};
    }
}

static Set set_result(Lowering *lowering, const Term *term, const Value *operands) {
    Builder *code = lowering->code;
    switch (term->tag) {
    case TERM_TO_SET: return to_set(lowering, operands[0]);
    case TERM_INTERSECT: return intersect(code, operands[0].set, operands[1].set);
    case TERM_DIFFERENCE: return subtract(code, operands[0].set, operands[1].set);
    case TERM_PLANE: return lattice_plane(lowering, term, operands[0].scalar, operands[1].scalar);
    case TERM_POINTS: return all_points(code);
    case TERM_OBSTACLES: return lowering->view.obstacles;
    case TERM_EMPTY: return supposed_empty(lowering);
    case TERM_APPLY: return relation_apply(lowering, operands[0].relation, operands[1].set);
    case TERM_TOUCHED: return (Set){read_turn_record(lowering, lowering->layout.touched)};
    case TERM_CAPTURED: return (Set){read_turn_record(lowering, lowering->layout.captured)};
    default: break;
    }
    if (term->operands.count)
        return by_given_side(lowering, term, operands);
    lowering->piece_reads++;
    return supposed_pieces(lowering);
}

static const Relation *relation_result(Lowering *lowering, const Term *term, const Value *operands) {
    switch (term->tag) {
    case TERM_OFFSET: return lattice_offset(lowering, term, operands);
    case TERM_SEQUENCE: return relation_sequence(lowering, operands[0].relation, operands[1].relation);
    case TERM_REPEAT: return relation_repeat(lowering, operands[0].relation);
    case TERM_REVERSE: return relation_reverse(lowering, operands[0].relation);
    default: return to_relation(lowering, operands[0]);
    }
}

/* For the terms that work out all their operands, of which there are at most four, in order. */
static Value lower_strict(Lowering *lowering, const Term *term) {
    Value operands[MAX_DIMENSIONS] = {{0}};
    for (uint32_t i = 0; i < term->operands.count && i < MAX_DIMENSIONS; i++)
        operands[i] = lower_term(lowering, term->operands.items[i]);
    switch (term->type->tag) {
    case TYPE_SET: return set_value(set_result(lowering, term, operands));
    case TYPE_RELATION: return relation_value(relation_result(lowering, term, operands));
    case TYPE_RANGE: return (Value){.tag = VALUE_RANGE, .range = {operands[0].scalar, operands[1].scalar}};
    case TYPE_PIECE: return (Value){.tag = VALUE_PIECE, .piece = {operands[0].scalar, operands[1].scalar}};
    case TYPE_UNITS: lowering->piece_reads++; return operands[0];
    default: return scalar_value(scalar_result(lowering, term, operands));
    }
}

Value lower_term(Lowering *lowering, const Term *term) {
    if (!lowering_may_go_on(lowering))
        return placeholder(lowering, term->type);
    switch (term->tag) {
    case TERM_SCALAR: return lower_literal(lowering, term);
    case TERM_STRING: return (Value){.tag = VALUE_STRING, .text = term->text};
    case TERM_EXPORT: return lower_export(lowering, term);
    case TERM_LOCAL: return local_value(lowering, term->local);
    case TERM_VARIABLE: return array_or_element(lowering, term, variable_array(lowering, term->variable));
    case TERM_CALL: return lower_call(lowering, term);
    case TERM_IF: return lower_if(lowering, term);
    case TERM_LIST: return lower_list(lowering, term);
    case TERM_INDEX: return lower_index(lowering, term);
    case TERM_AND: return scalar_value(lower_logic(lowering, term, 0));
    case TERM_OR: return scalar_value(lower_logic(lowering, term, 1));
    case TERM_UNION: return lower_union(lowering, term);
    case TERM_BY_SIDE: return lower_term(lowering, term->operands.items[lowering->view.me]);
    case TERM_AS: return lower_as(lowering, term);
    case TERM_OLD: return lower_old(lowering, term);
    case TERM_ALL:
    case TERM_ANY:
    case TERM_COUNT_OF:
    case TERM_SUM_OF:
    case TERM_MINIMUM_OF:
    case TERM_MAXIMUM_OF:
    case TERM_XOR_OF:
    case TERM_UNION_OF: return lower_fold(lowering, term);
    case TERM_LIST_OF: return lower_list_of(lowering, term);
    case TERM_FILTER: return set_value(lower_filter(lowering, term));
    case TERM_RELATION_OF:
        return relation_value(relation_of_term(lowering, term, lower_set(lowering, term->operands.items[0])));
    case TERM_LATTICE_OF:
    case TERM_LATTICE:
    case TERM_TERRAIN:
    case TERM_SKEWED:
    case TERM_GRAPH: return (Value){.tag = VALUE_BOARD, .board = lower_shape(lowering, term)};
    default: return lower_strict(lowering, term);
    }
}
