#include "compiler/lower/statement.h"

#include <inttypes.h>

#include "compiler/lower/domain.h"
#include "compiler/lower/effects.h"
#include "compiler/lower/expression.h"
#include "compiler/lower/judge.h"
#include "compiler/lower/rules.h"
#include "compiler/lower/storage.h"
#include "compiler/lower/value.h"

static void check_range(Lowering *lowering, const char *name, Int number, Bounds range, Span span) {
    Builder *code = lowering->code;
    const Int low = constant(code, range.low);
    const Int fits = is_between(code, number, low, constant(code, range.high));
    if (!is_always(code, fits, 1))
        fault_unless(lowering, fits, number, span,
                     arena_format(lowering->arena,
                                  "`%s` cannot become {}: its range is %" PRId64 "..%" PRId64, name,
                                  range.low, range.high));
}

void store_checked(Lowering *lowering, int32_t field, Int element, Value value, Span span) {
    const Field *place = &lowering->program->fields[field];
    if (place->domain.type == DOMAIN_INT)
        check_range(lowering, place->name, value.scalar, (Bounds){place->domain.low, place->domain.high},
                    span);
    emit_store(lowering->code, field, element, value_operand(value));
}

static void check_local(Lowering *lowering, const Local *local, Value value, Span span) {
    if (local->type->tag == TYPE_INT)
        check_range(lowering, local->name, value.scalar, type_bounds(lowering, local->type), span);
}

static void lower_let(Lowering *lowering, const Statement *statement) {
    Value value = lower_term(lowering, statement->operands.items[0]);
    if (statement->local->is_mutable) {
        check_local(lowering, statement->local, value, statement->span);
        value = (Value){.tag = VALUE_CELL, .cell = value_cell(lowering, value)};
    }
    bind_value(lowering, statement->local, value);
}

static void lower_assignment(Lowering *lowering, const Statement *statement) {
    const Term *place = statement->operands.items[0];
    const Value value = lower_term(lowering, statement->operands.items[1]);
    if (place->tag == TERM_LOCAL) {
        check_local(lowering, place->local, value, statement->span);
        write_cell(lowering->code, bound_value(lowering, place->local).cell, value_operand(value));
        return;
    }
    const Value element = place->tag == TERM_VARIABLE ? variable_array(lowering, place->variable)
                                                      : index_array(lowering, place);
    if (element.array.field != NO_INDEX)
        store_checked(lowering, element.array.field, element.array.element, value, statement->span);
}

static void lower_put(Lowering *lowering, const Statement *statement) {
    const Value piece = lower_term(lowering, statement->operands.items[0]);
    put_piece(lowering, piece, lower_set(lowering, statement->operands.items[1]), statement->span);
}

static void lower_remove(Lowering *lowering, const Statement *statement) {
    if (!is_in_phase(lowering, PHASE_WITHDRAW))
        return;
    const Value what = lower_term(lowering, statement->operands.items[0]);
    if (what.tag == VALUE_SCALAR)
        withdraw_unit(lowering, what.scalar);
    else if (statement->operands.count == 1)
        withdraw_all(lowering, what.set);
    else
        withdraw_piece(lowering, lower_term(lowering, statement->operands.items[1]), what.set);
}

static Int one_point(Lowering *lowering, Set set, Span span) {
    Builder *code = lowering->code;
    if (!facts_of(code, set).is_single) {
        const Int count = count_of(code, set);
        fault_unless(lowering, less(code, count, constant(code, 2)), count, span,
                     "`shift` takes one point at a time, but was given {}");
    }
    return first_member(code, set);
}

static void lower_shift(Lowering *lowering, const Statement *statement) {
    const Value what = lower_term(lowering, statement->operands.items[0]);
    const Int to = one_point(lowering, lower_set(lowering, statement->operands.items[1]), statement->span);
    if (what.tag == VALUE_SCALAR)
        shift_unit(lowering, what.scalar, to);
    else
        shift_pieces(lowering, one_point(lowering, what.set, statement->span), to);
}

static void lower_branches(Lowering *lowering, Int condition, Block body, Block otherwise) {
    Builder *code = lowering->code;
    if (operand_is_constant(condition.operand)) {
        lower_block(lowering, is_always(code, condition, 0) ? otherwise : body);
        return;
    }
    begin_if(code, condition);
    lower_block(lowering, body);
    if (otherwise.count) {
        begin_else(code);
        lower_block(lowering, otherwise);
    }
    end_block(code);
}

static void lower_for(Lowering *lowering, const Statement *statement) {
    Builder *code = lowering->code;
    const View outer = lowering->view;
    Value domain = lower_term(lowering, statement->operands.items[0]);
    lowering->program->orders_units |= statement->local->type->tag == TYPE_UNIT;
    if (is_worth_unrolling(lowering, domain)) {
        count_copies(lowering, domain);
        Value member;
        Int exists;
        while (take_member(lowering, &domain, &member, &exists)) {
            bind_value(lowering, statement->local, member);
            lower_branches(lowering, exists, statement->body, (Block){0});
        }
    }
    if (!is_exhausted_domain(lowering, domain) && !lowering->is_exhausted) {
        const uint32_t depth = block_depth(code);
        bind_value(lowering, statement->local, scalar_value(begin_loop(lowering, domain, CHANGES_STATE)));
        lower_block(lowering, statement->body);
        end_blocks_to(code, depth);
    }
    lowering->view = outer;
}

static void lower_then(Lowering *lowering, const Statement *statement) {
    const uint32_t index = continuation_index(lowering, statement->choice);
    const Continuation *continuation = &lowering->continuations[index];
    Value *arguments = ARENA_ARRAY(lowering->arena, Value, continuation->field_count);
    for (uint32_t i = 0; i < continuation->field_count; i++)
        arguments[i] = lower_term(lowering, statement->operands.items[i]);

    if (statement->alternative == 0)
        clear_continuation(lowering);
    store_value(lowering, lowering->layout.steps[statement->alternative],
                constant(lowering->code, index + 1).operand);
    for (uint32_t i = 0; i < continuation->field_count; i++)
        store_checked(lowering, continuation->fields[i], constant(lowering->code, 0), arguments[i],
                      statement->span);
}

static void lower_statement(Lowering *lowering, const Statement *statement) {
    Term *const *operands = statement->operands.items;
    switch (statement->tag) {
    case STATEMENT_LET: lower_let(lowering, statement); break;
    case STATEMENT_ASSIGN: lower_assignment(lowering, statement); break;
    case STATEMENT_PUT: lower_put(lowering, statement); break;
    case STATEMENT_REMOVE: lower_remove(lowering, statement); break;
    case STATEMENT_SHIFT: lower_shift(lowering, statement); break;
    case STATEMENT_FOR: lower_for(lowering, statement); break;
    case STATEMENT_CALL: lower_term(lowering, operands[0]); break;
    case STATEMENT_THEN: lower_then(lowering, statement); break;
    case STATEMENT_FORBID: judge_forbid(lowering, operands[0]); break;
    case STATEMENT_IF:
        lower_branches(lowering, lower_scalar(lowering, operands[0]), statement->body, statement->otherwise);
        break;
    case STATEMENT_REQUIRE:
    case STATEMENT_WRITTEN: break;
    }
}

void lower_statements(Lowering *lowering, Block block) {
    for (uint32_t i = 0; i < block.count && lowering_may_go_on(lowering); i++)
        lower_statement(lowering, block.items[i]);
}

void lower_block(Lowering *lowering, Block block) {
    const Binding *outer = lowering->view.bindings;
    lower_statements(lowering, block);
    lowering->view.bindings = outer;
}

void test_prelude_statement(Lowering *lowering, const Statement *statement) {
    if (statement->tag != STATEMENT_REQUIRE) {
        lower_statement(lowering, statement);
        return;
    }
    const Int holds = lower_scalar(lowering, statement->operands.items[0]);
    if (!is_always(lowering->code, holds, 1))
        begin_if(lowering->code, holds);
}
