/* The two halves of a mapping. Only numbers pass between them, with the bounds that the source found. */
#include "compiler/check/typed_claims.h"
#include "compiler/lower/call.h"
#include "compiler/lower/claims.h"
#include "compiler/lower/expression.h"
#include "compiler/lower/rules.h"
#include "compiler/lower/statement.h"
#include "compiler/lower/storage.h"
#include "compiler/lower/value.h"
#include "runtime/ir/claims.h"

static void begin_answer(Builder *code, Ask ask, uint32_t mapping) {
    begin_if(code, equals_number(code, argument(0), ask + (int64_t)ASK_TOTAL * mapping));
}

static void send(Builder *code, Int number, Slot *slot, bool is_first) {
    Bounds bounds = bounds_of(code, number);
    if (!is_first)
        bounds = joined_bounds(bounds, (Bounds){slot->low, slot->high});
    *slot = (Slot){bounds.low, bounds.high};
    emit(code, OP_EMIT, number.operand, 0, 0);
}

static Value receive(Builder *code, uint32_t place, Slot slot) {
    if (slot.low == slot.high)
        return scalar_value(constant(code, slot.low));
    const Int number = {emit(code, OP_LISTED, constant(code, place).operand, 0, 0)};
    return scalar_value(with_bounds(code, number, (Bounds){slot.low, slot.high}));
}

/* Returns an export as a list, which for a scalar has one member. */
static Value export_list(Lowering *lowering, const Export *export) {
    const Value value = lower_term(lowering, export->value);
    if (value.tag == VALUE_LIST)
        return value;
    if (value.tag != VALUE_ARRAY || value.array.field == NO_INDEX)
        return list_value(lowering, arena_copy(lowering->arena, &value, 1, sizeof value),
                          value.tag != VALUE_ARRAY);
    const Field *field = &lowering->program->fields[value.array.field];
    if (field->rank != 1 || field->indexes[0].low != 1 || field->length > MAX_MEMBERS) {
        complain(lowering, CODE_OUT_OF_RANGE, export->value->span,
                 "a mapping reads an array as a list, so it needs one index, from 1 to at most %d",
                 MAX_MEMBERS);
        return list_value(lowering, NULL, 0);
    }
    Value *members = ARENA_ARRAY(lowering->arena, Value, field->length);
    for (uint32_t i = 0; i < field->length; i++)
        members[i] = load_element(lowering, value.array.field, constant(lowering->code, i));
    return list_value(lowering, members, field->length);
}

static void send_export(Lowering *lowering, TypedMapping *mapping, Export *export, bool is_first) {
    const Value list = export_list(lowering, export);
    if (is_first) {
        export->first = mapping->slot_count;
        export->count = list.list.count;
        for (uint32_t i = 0; i < export->count; i++)
            ARENA_APPEND(lowering->arena, mapping->slots, mapping->slot_count, (Slot){0});
    }
    if (!is_always(lowering->code, list.list.length, export->count)) {
        complain(lowering, CODE_NOT_CONSTANT, export->value->span,
                 "a list that a mapping reads must always have the same length");
        return;
    }
    for (uint32_t i = 0; i < export->count; i++)
        send(lowering->code, list.list.members[i].scalar, &mapping->slots[export->first + i], is_first);
}

Value lower_export(Lowering *lowering, const Term *term) {
    const TypedMapping *mapping = lowering->game->claims->reading;
    const Export *export = &mapping->exports[term->number];
    Value *members = ARENA_ARRAY(lowering->arena, Value, export->count);
    for (uint32_t i = 0; i < export->count; i++)
        members[i] = receive(lowering->code, export->first + i, mapping->slots[export->first + i]);
    return term->type->tag == TYPE_LIST ? list_value(lowering, members, export->count) : members[0];
}

Value lower_export_member(Lowering *lowering, const Term *term) {
    Builder *code = lowering->code;
    const TypedMapping *mapping = lowering->game->claims->reading;
    const Export *export = &mapping->exports[term->operands.items[0]->number];
    const Int index = lower_scalar(lowering, term->operands.items[1]);
    const Int exists = is_between(code, index, constant(code, 1), constant(code, export->count));
    fault_unless(lowering, exists, index, term->span, "the source's list has no member {}");
    if (is_always(code, exists, 0) || !export->count)
        return placeholder(lowering, term->type);
    const Slot *slots = mapping->slots + export->first;
    if (operand_is_constant(index.operand)) {
        const uint32_t place = (uint32_t)bounds_of(code, index).low - 1;
        return receive(code, export->first + place, slots[place]);
    }
    Bounds bounds = {slots[0].low, slots[0].high};
    for (uint32_t i = 1; i < export->count; i++)
        bounds = joined_bounds(bounds, (Bounds){slots[i].low, slots[i].high});
    const Int place = plus_number(code, choose(code, exists, index, constant(code, 1)), export->first - 1L);
    return scalar_value(with_bounds(code, (Int){emit(code, OP_LISTED, place.operand, 0, 0)}, bounds));
}

static const MoveRule *rule_of(const Lowering *lowering, const MovePattern *pattern) {
    const MoveRule *rule = lowering->rules;
    while (rule->general != &lowering->game->rules[pattern->rule])
        rule++;
    return rule;
}

static const Parameter *chosen_parameter(const MoveRule *rule, uint32_t index) {
    return &rule->general->parameters[given_count(rule->general) + index];
}

/* Returns the place of a point among the board's points, from 1. */
static Int point_number(Lowering *lowering, Int point) {
    const Board *board = &lowering->program->board;
    Word *numbers = ARENA_ARRAY(lowering->arena, Word, board->slots);
    Word count = 0;
    SET_FOR_EACH (slot, board->points, board->words)
        numbers[slot] = ++count;
    return table_entry(lowering->code, constant_table(lowering->code, false, numbers, board->slots), point);
}

static Int source_argument(Lowering *lowering, const MoveRule *rule, uint32_t index) {
    const Int value = unpacked_argument(lowering, &rule->encoding->parameters[index], argument(1));
    return plus_number(lowering->code, value, is_chosen_by_place(chosen_parameter(rule, index)));
}

static void send_move(Lowering *lowering, const MoveClause *clause, uint32_t number, bool is_first) {
    Builder *code = lowering->code;
    const MoveRule *rule = rule_of(lowering, &clause->source);
    const Terms arguments = clause->source.arguments;
    const uint32_t depth = block_depth(code);
    begin_if(code, equals_number(code, rule_of_move(lowering, argument(1)), rule_index(lowering, rule)));
    for (uint32_t i = 0; i < arguments.count; i++)
        if (arguments.items[i])
            begin_if(code, equals(code, source_argument(lowering, rule, i),
                                  lower_scalar(lowering, arguments.items[i])));
    emit(code, OP_EMIT, constant(code, number).operand, 0, 0);
    for (uint32_t i = 0; i < arguments.count; i++) {
        const TypeTag tag = chosen_parameter(rule, i)->local->type->tag;
        Int value = source_argument(lowering, rule, i);
        if (tag == TYPE_POINT)
            value = point_number(lowering, value);
        else if (tag == TYPE_KIND || tag == TYPE_ENUM || tag == TYPE_UNIT)
            value = plus_number(code, value, 1);
        send(code, value, &clause->slots[i], is_first);
    }
    emit_return(code, constant(code, 1));
    end_blocks_to(code, depth);
}

static void describe_mapping(Lowering *lowering, TypedMapping *typed, Mapping *mapping) {
    *mapping = (Mapping){.name = keep_text(lowering, typed->node->name->text),
                         .has_relation = typed->relate != NULL,
                         .has_function = typed->build != NULL,
                         .has_moves = typed->move_count > 0,
                         .is_reversible = typed->reversible != NULL,
                         .has_rank = typed->rank != NULL};
    for (uint32_t i = 0; i < typed->params.count; i++) {
        const Term *term = typed->params.items[i];
        const Value value = lower_term(lowering, term);
        if (value.tag == VALUE_SCALAR)
            known_number(lowering, value.scalar, term->span, "a param");
        typed->settings[i].value = constant_text(lowering, term->type, value);
    }
}

void write_mapping_source(Lowering *lowering, uint32_t index) {
    Builder *code = lowering->code;
    TypedMapping *typed = &lowering->game->claims->mappings[index];
    Mapping *mapping = &lowering->program->claims->mappings[index];
    const bool is_first = !mapping->name;
    if (is_first)
        describe_mapping(lowering, typed, mapping);
    begin_answer(code, ASK_EXPORTS, index);
    for (uint32_t i = 0; i < typed->export_count; i++)
        send_export(lowering, typed, &typed->exports[i], is_first);
    end_block(code);
    if (typed->rank) {
        begin_answer(code, ASK_RANK, index);
        emit_return(code, lower_scalar(lowering, typed->rank));
        end_block(code);
    }
    begin_answer(code, ASK_MOVE, index);
    for (uint32_t i = 0; i < typed->move_count; i++)
        send_move(lowering, &typed->moves[i], i, is_first);
    end_block(code);
}

static Int image_move(Lowering *lowering, const MoveClause *clause, uint32_t first_place) {
    Builder *code = lowering->code;
    const View outer = lowering->view;
    for (uint32_t i = 0; i < clause->source.arguments.count; i++)
        if (clause->locals[i])
            bind_value(lowering, clause->locals[i], receive(code, first_place + i, clause->slots[i]));
    const MoveRule *rule = rule_of(lowering, &clause->image);
    Int move = constant(code, rule_index(lowering, rule));
    Int fits = constant(code, 1);
    for (uint32_t i = 0; i < clause->image.arguments.count; i++) {
        const RuleParameter *parameter = &rule->encoding->parameters[i];
        const Int value = plus_number(code, lower_scalar(lowering, clause->image.arguments.items[i]),
                                      -(int64_t)is_chosen_by_place(chosen_parameter(rule, i)));
        const Domain *domain = &parameter->domain;
        fits = both(code, fits,
                    is_between(code, value, constant(code, domain->low), constant(code, domain->high)));
        move = plus(code, move, packed_argument(lowering, parameter, value));
    }
    lowering->view = outer;
    return choose(code, fits, move, constant(code, NO_MOVE));
}

void write_mapping_image(Lowering *lowering, const TypedMapping *mapping) {
    Builder *code = lowering->code;
    if (mapping->relation) {
        begin_answer(code, ASK_RELATED, 0);
        emit_return(code, lower_scalar(lowering, mapping->relation));
        end_block(code);
    }
    begin_answer(code, ASK_BUILD, 0);
    lower_block(lowering, mapping->function);
    end_block(code);
    begin_answer(code, ASK_IMAGE_MOVE, 0);
    const Int number = receive(code, mapping->slot_count, (Slot){0, mapping->move_count}).scalar;
    for (uint32_t i = 0; i < mapping->move_count; i++) {
        begin_if(code, equals_number(code, number, i));
        emit_return(code, image_move(lowering, &mapping->moves[i], mapping->slot_count + 1));
        end_block(code);
    }
    end_block(code);
}
