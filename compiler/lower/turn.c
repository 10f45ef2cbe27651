#include "compiler/lower/turn.h"

#include "compiler/lower/concurrent.h"
#include "compiler/lower/effects.h"
#include "compiler/lower/expression.h"
#include "compiler/lower/generate.h"
#include "compiler/lower/piece_lines.h"
#include "compiler/lower/routine.h"
#include "compiler/lower/rules.h"
#include "compiler/lower/statement.h"
#include "compiler/lower/storage.h"
#include "compiler/lower/survey.h"

static void visit_from(Lowering *lowering, const MoveRule *rule, Int move, const MoveVisitor *visitor,
                       uint32_t level) {
    Builder *code = lowering->code;
    const GeneralRule *general = rule->general;
    if (level == general->parameter_count) {
        visitor->use(lowering, rule);
        return;
    }
    const Parameter *parameter = &general->parameters[level];
    const Int chosen =
        unpacked_argument(lowering, &rule->encoding->parameters[level - given_count(general)], move);
    if (!is_chosen_by_place(parameter)) {
        if (visitor->check)
            visitor->check(
                lowering, parameter,
                is_in_domain(lowering, scalar_value(chosen), lower_term(lowering, parameter->domain)));
        bind_value(lowering, parameter->local, scalar_value(chosen));
        visit_from(lowering, rule, move, visitor, level + 1);
        return;
    }

    const Value list = lower_term(lowering, parameter->domain);
    if (visitor->check)
        visitor->check(lowering, parameter, less(code, chosen, list.list.length));
    for (uint32_t i = 0; i < list.list.count && lowering_may_go_on(lowering); i++) {
        begin_if(code, equals_number(code, chosen, i));
        bind_value(lowering, parameter->local, list.list.members[i]);
        visit_from(lowering, rule, move, visitor, level + 1);
        end_block(code);
    }
}

void visit_arguments(Lowering *lowering, const MoveRule *rule, Int move, const MoveVisitor *visitor) {
    const View outer = lowering->view;
    bind_given(lowering, rule);
    visit_from(lowering, rule, move, visitor, given_count(rule->general));
    lowering->view = outer;
}

/* A look-ahead tries a move while the last turn's record is still there, so a new turn clears it. */
static void begin_step(Lowering *lowering, const MoveRule *rule) {
    Builder *code = lowering->code;
    const uint32_t depth = block_depth(code);
    lower_statements(lowering, rule_action(rule)->prelude);
    if (lowering->continuation_count)
        begin_if(code, negation(code, is_mid_turn(lowering)));
    clear_turn_record(lowering);
    end_blocks_to(code, depth);
    clear_continuation(lowering);
    lower_block(lowering, lowering->game->each_move);
}

static void note_vacancy(Lowering *lowering, const GeneralRule *rule) {
    Builder *code = lowering->code;
    if (!uses_pass(code, PASS_STORES) || lowering->layout.unit_count)
        return;
    for (const Parameter *each = rule->parameters; each < rule->parameters + rule->parameter_count; each++) {
        if (!each->domain || !term_lies_in_empty(each->domain))
            continue;
        const Vacancy vacancy = {single(code, bound_value(lowering, each->local).scalar),
                                 occupied_points(lowering)};
        lowering->view.vacancy = arena_copy(lowering->arena, &vacancy, 1, sizeof vacancy);
    }
}

static void perform_general_move(Lowering *lowering, const MoveRule *rule) {
    note_vacancy(lowering, rule->general);
    begin_step(lowering, rule);
    lower_block(lowering, rule_action(rule)->effects);
}

static void perform_piece_move(Lowering *lowering, const MoveRule *rule, Int move) {
    const View outer = lowering->view;
    const Rule *encoding = rule->encoding;
    const Int from = unpacked_argument(lowering, &encoding->parameters[PARAMETER_FROM], move);
    const Int to = unpacked_argument(lowering, &encoding->parameters[PARAMETER_TO], move);
    const Int becomes = promotion_of(lowering, rule, move, to);
    bind_ends(lowering, rule->lines[0], from, to);
    begin_step(lowering, rule);
    carry_out_line(lowering, rule, from, to, becomes);
    lower_block(lowering, rule_action(rule)->effects);
    lowering->view = outer;
}

void perform_move(Lowering *lowering, const MoveRule *rule, Int move) {
    if (rule->general)
        visit_arguments(lowering, rule, move, &(MoveVisitor){.use = perform_general_move});
    else
        perform_piece_move(lowering, rule, move);
    lower_block(lowering, lowering->game->after_move);
}

Int turn_goes_on(Lowering *lowering) {
    Builder *code = lowering->code;
    const Int goes_on = has_next_step(lowering, LEGALITY_CANDIDATE);
    begin_if(code, negation(code, goes_on));
    clear_continuation(lowering);
    end_block(code);
    return goes_on;
}

void pass_turn(Lowering *lowering) {
    lowering->view.is_turn_over = true;
    lowering->view.mover = other_side(lowering->view.me);
    store_value(lowering, lowering->program->mover_field,
                constant(lowering->code, lowering->view.mover).operand);
}

static Int write_settle(Lowering *lowering, const void *subject) {
    lowering->view.is_turn_over = true;
    lower_block(lowering, *(const Block *)subject);
    return constant(lowering->code, 0);
}

void settle(Lowering *lowering, int side) {
    const Request request = {"settle", side, write_settle, &lowering->game->settle, CHANGES_STATE, {0}};
    if (lowering->game->settle.count)
        call_routine(lowering, &request, constant(lowering->code, 0));
    if (lowering->program->turn_order == TURNS_TOGETHER)
        find_first_chooser(lowering);
}

static void count_quiet_turn(Lowering *lowering) {
    Builder *code = lowering->code;
    const int32_t field = lowering->program->quiet_field;
    const Int is_eventful = lower_scalar(lowering, lowering->game->quiet_unless);
    const Int before = arithmetic(code, OP_MINIMUM, load_int(lowering, field), constant(code, INT32_MAX - 1));
    const Int longer = plus_number(code, before, 1);
    store_value(lowering, field, choose(code, is_eventful, constant(code, 0), longer).operand);
}

void finish_turn(Lowering *lowering) {
    const View outer = lowering->view;
    pass_turn(lowering);
    if (lowering->program->quiet_field != NO_INDEX)
        count_quiet_turn(lowering);
    settle(lowering, lowering->view.mover);
    clear_turn_record(lowering);
    lowering->view = outer;
}

/* Among a few rules each test stands in the `else` of the one before, and the last rule needs none. */
void perform_offered_move(Lowering *lowering, Int move, const Offering *offerings) {
    enum { LONGEST_CHAIN = 16 };
    Builder *code = lowering->code;
    const uint32_t depth = block_depth(code);
    uint32_t left = 0;
    for (uint32_t i = 0; i < lowering->rule_count; i++)
        left += offerings[i] != OFFERED_NEVER;
    const bool is_chain = left <= LONGEST_CHAIN;
    for (const MoveRule *rule = lowering->rules; rule < lowering->rules + lowering->rule_count; rule++) {
        if (offerings[rule_index(lowering, rule)] == OFFERED_NEVER)
            continue;
        const bool needs_test = --left || !is_chain;
        if (needs_test)
            begin_if(code, is_move_of(lowering, rule, move));
        if (lowering->program->turn_order == TURNS_ALTERNATE)
            perform_move(lowering, rule, move);
        else
            choose_for_unit(lowering, rule, move);
        if (needs_test)
            (is_chain ? begin_else : end_block)(code);
    }
    end_blocks_to(code, depth);
}

void end_step(Lowering *lowering) {
    Builder *code = lowering->code;
    const uint32_t depth = block_depth(code);
    if (lowering->program->pending_field != NO_INDEX) {
        const bool is_serial = lowering->program->turn_order == TURNS_ALTERNATE;
        begin_if(code, negation(code, is_serial ? turn_goes_on(lowering) : is_mid_turn(lowering)));
        if (!is_serial)
            end_choices(lowering);
    }
    finish_turn(lowering);
    end_blocks_to(code, depth);
}

static Int write_apply(Lowering *lowering, const void *subject) {
    (void)subject;
    Offering *offerings = ARENA_ARRAY(lowering->arena, Offering, lowering->rule_count);
    for (uint32_t i = 0; i < lowering->rule_count; i++)
        offerings[i] = lowering->rules[i].is_offered ? OFFERED_IN_LOOP : OFFERED_NEVER;
    perform_offered_move(lowering, argument(0), offerings);
    end_step(lowering);
    return constant(lowering->code, 0);
}

void apply_move(Lowering *lowering, Int move) {
    call_routine(lowering, &(Request){"apply", lowering->view.me, write_apply, NULL, CHANGES_STATE, {0}},
                 move);
}
