#include "compiler/lower/value.h"

#include "compiler/lower/relation.h"

Value list_value(Lowering *lowering, const Value *members, uint32_t count) {
    uint64_t size = count;
    for (uint32_t i = 0; i < count; i++)
        size += members[i].tag == VALUE_LIST ? members[i].list.size : 0;
    lowering->work += size;
    if (size > MAX_LIST_SIZE) {
        refuse_size(lowering, "a list", MAX_LIST_SIZE, "members, with those of the lists within it");
        size = count = 0;
    }
    return (Value){.tag = VALUE_LIST,
                   .list = {members, count, constant(lowering->code, count), (uint32_t)size}};
}

Value placeholder(Lowering *lowering, const Type *type) {
    const Int zero = constant(lowering->code, 0);
    switch (type->tag) {
    case TYPE_SET: return set_value(no_points(lowering->code));
    case TYPE_RELATION: return relation_value(relation_none(lowering));
    case TYPE_PIECE:
    case TYPE_UNITS: return (Value){.tag = VALUE_PIECE, .piece = {zero, constant(lowering->code, NO_INDEX)}};
    case TYPE_RANGE: return (Value){.tag = VALUE_RANGE, .range = {zero, zero}};
    case TYPE_LIST: return list_value(lowering, NULL, 0);
    case TYPE_ARRAY: return (Value){.tag = VALUE_ARRAY, .array = {NO_INDEX, 0, zero}};
    case TYPE_STRING: return (Value){.tag = VALUE_STRING, .text = ""};
    case TYPE_BOARD: return (Value){.tag = VALUE_BOARD};
    default: return scalar_value(zero);
    }
}

static bool members_are_constant(Value list) {
    for (uint32_t i = 0; i < list.list.count; i++)
        if (!value_is_constant(list.list.members[i]))
            return false;
    return true;
}

bool value_is_constant(Value value) {
    switch (value.tag) {
    case VALUE_SCALAR:
    case VALUE_SET: return operand_is_constant(value_operand(value));
    case VALUE_RELATION: return relation_is_constant(value.relation);
    case VALUE_PIECE: return operand_is_constant(value.piece.side.operand & value.piece.kind.operand);
    case VALUE_RANGE: return operand_is_constant(value.range.low.operand & value.range.high.operand);
    case VALUE_LIST: return operand_is_constant(value.list.length.operand) && members_are_constant(value);
    case VALUE_STRING: return true;
    default: return false;
    }
}

static Value padded_member(Value list, uint32_t index) {
    return list.list.members[index < list.list.count ? index : 0];
}

static Value refuse_choice(Lowering *lowering, Value value, Span span, const char *what) {
    complain(lowering, CODE_NOT_CONSTANT, span, "a choice between %s must be constant", what)->label =
        "this can change during play";
    return value;
}

static Value choose_list(Lowering *lowering, Int condition, Value chosen, Value otherwise, Span span) {
    const uint32_t count =
        chosen.list.count > otherwise.list.count ? chosen.list.count : otherwise.list.count;
    if (count && (!chosen.list.count || !otherwise.list.count))
        return refuse_choice(lowering, chosen, span, "an empty list and another");
    Value *members = ARENA_ARRAY(lowering->arena, Value, count);
    for (uint32_t i = 0; i < count; i++)
        members[i] =
            choose_value(lowering, condition, padded_member(chosen, i), padded_member(otherwise, i), span);
    Value list = list_value(lowering, members, count);
    list.list.length = choose(lowering->code, condition, chosen.list.length, otherwise.list.length);
    return list;
}

Value choose_value(Lowering *lowering, Int condition, Value chosen, Value otherwise, Span span) {
    Builder *code = lowering->code;
    if (operand_is_constant(condition.operand))
        return is_always(code, condition, 0) ? otherwise : chosen;
    switch (chosen.tag) {
    case VALUE_SCALAR: return scalar_value(choose(code, condition, chosen.scalar, otherwise.scalar));
    case VALUE_SET: return set_value(choose_set(code, condition, chosen.set, otherwise.set));
    case VALUE_LIST: return choose_list(lowering, condition, chosen, otherwise, span);
    case VALUE_RELATION:
        chosen.relation = relation_if(lowering, condition, chosen.relation);
        otherwise.relation = relation_if(lowering, negation(code, condition), otherwise.relation);
        return relation_value(relation_union(lowering, chosen.relation, otherwise.relation));
    case VALUE_PIECE:
        chosen.piece.side = choose(code, condition, chosen.piece.side, otherwise.piece.side);
        chosen.piece.kind = choose(code, condition, chosen.piece.kind, otherwise.piece.kind);
        return chosen;
    case VALUE_RANGE:
        chosen.range.low = choose(code, condition, chosen.range.low, otherwise.range.low);
        chosen.range.high = choose(code, condition, chosen.range.high, otherwise.range.high);
        return chosen;
    case VALUE_ARRAY:
        if (chosen.array.field != otherwise.array.field)
            return refuse_choice(lowering, chosen, span, "two arrays");
        chosen.array.element = choose(code, condition, chosen.array.element, otherwise.array.element);
        return chosen;
    default: return refuse_choice(lowering, chosen, span, "strings");
    }
}

static Value look_up_set(Builder *code, Value list, Int index) {
    const uint32_t words = code->program->board.words;
    Word *entries = ARENA_ARRAY(code->arena, Word, (size_t)list.list.count * words);
    for (uint32_t i = 0; i < list.list.count; i++)
        set_copy(entries + (size_t)i * words, known_words(code, list.list.members[i].set), words);
    return set_value(table_row(code, constant_table(code, true, entries, list.list.count), index));
}

static Value look_up_scalar(Builder *code, Value list, Int index) {
    Word *entries = ARENA_ARRAY(code->arena, Word, list.list.count);
    Bounds bounds = bounds_of(code, list.list.members[0].scalar);
    for (uint32_t i = 0; i < list.list.count; i++) {
        const Bounds member = bounds_of(code, list.list.members[i].scalar);
        entries[i] = (Word)member.low;
        bounds = joined_bounds(bounds, member);
    }
    const uint32_t table = constant_table(code, false, entries, list.list.count);
    return scalar_value(
        with_bounds(code, (Int){emit_pure(code, OP_LOOKUP, table, index.operand, 0)}, bounds));
}

Value list_member(Lowering *lowering, Value list, Int index, const Type *member_type, Span span) {
    Builder *code = lowering->code;
    if (!list.list.count)
        return placeholder(lowering, member_type);
    if (operand_is_constant(index.operand)) {
        const uint64_t place = (uint64_t)bounds_of(code, index).low;
        return list.list.members[place < list.list.count ? place : 0];
    }

    Value member = list.list.members[0];
    if (member.tag == VALUE_SCALAR && members_are_constant(list))
        return look_up_scalar(code, list, index);
    if (member.tag == VALUE_SET && members_are_constant(list))
        return look_up_set(code, list, index);
    for (uint32_t i = 1; i < list.list.count; i++)
        member = choose_value(lowering, equals_number(code, index, i), list.list.members[i], member, span);
    return member;
}

Int values_equal(Lowering *lowering, Value left, Value right) {
    return left.tag == VALUE_SET ? sets_equal(lowering->code, left.set, right.set)
                                 : equals(lowering->code, left.scalar, right.scalar);
}

Value united_values(Lowering *lowering, Value left, Value right) {
    return left.tag == VALUE_SET ? set_value(unite(lowering->code, left.set, right.set))
                                 : relation_value(relation_union(lowering, left.relation, right.relation));
}

Bounds type_bounds(const Lowering *lowering, const Type *type) {
    switch (type->tag) {
    case TYPE_BOOL: return (Bounds){0, 1};
    case TYPE_SIDE: return (Bounds){0, SIDE_COUNT - 1};
    case TYPE_POINT: return (Bounds){NOWHERE, (int64_t)lowering->program->board.slots - 1};
    case TYPE_KIND: return (Bounds){NO_INDEX, (int64_t)lowering->program->kind_count - 1};
    case TYPE_ENUM: return (Bounds){0, (int64_t)type->enumeration->count - 1};
    case TYPE_UNIT: return (Bounds){0, lowering->layout.unit_count - 1};
    default: return (Bounds){-LARGEST_STORED_NUMBER, LARGEST_STORED_NUMBER - 1};
    }
}

Cell value_cell(Lowering *lowering, Value initial) {
    return initial.tag == VALUE_SET ? set_cell(lowering->code, initial.set)
                                    : int_cell(lowering->code, initial.scalar);
}

Value read_cell(Lowering *lowering, Cell cell, Bounds bounds) {
    return cell.holds_set ? set_value(read_set(lowering->code, cell))
                          : scalar_value(read_int(lowering->code, cell, bounds));
}
