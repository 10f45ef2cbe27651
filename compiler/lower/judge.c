#include "compiler/lower/judge.h"

#include "compiler/lower/concurrent.h"
#include "compiler/lower/expression.h"
#include "compiler/lower/generate.h"
#include "compiler/lower/piece_lines.h"
#include "compiler/lower/routine.h"
#include "compiler/lower/rules.h"
#include "compiler/lower/statement.h"
#include "compiler/lower/turn.h"

struct Judge {
    const MoveRule *rule;
    Legality legality;
    bool explains;
    Cell is_legal; /* so far */
};

static bool judges_repetition(const Lowering *lowering, Legality legality) {
    return legality == LEGALITY_LEGAL && lowering->program->repetition == REPETITION_FORBIDDEN;
}

static bool any_rule_forbids(const Lowering *lowering) {
    for (uint32_t i = 0; i < lowering->rule_count; i++)
        if (lowering->rules[i].has_forbid)
            return true;
    return false;
}

bool needs_judging(const Lowering *lowering, const MoveRule *rule, Legality legality) {
    return lowering->game->forbids.count || rule->has_forbid || judges_repetition(lowering, legality) ||
           (rule->has_then && any_rule_forbids(lowering));
}

Legality weakest_legality(const Lowering *lowering, Legality legality) {
    if (legality <= LEGALITY_CANDIDATE || judges_repetition(lowering, legality))
        return legality;
    return lowering->game->forbids.count || any_rule_forbids(lowering) ? LEGALITY_ALLOWED
                                                                       : LEGALITY_CANDIDATE;
}

const char *legality_name(Legality legality) {
    static const char *const names[] = {"proposed", "candidate", "allowed", "legal"};
    return names[legality];
}

static const char *forbidden_text(Lowering *lowering, const Term *condition) {
    return arena_format(lowering->arena, "it leads to a position where `%s` holds, which is forbidden",
                        quotation(lowering, condition->span));
}

/* Each test stands between these two, and runs only while the move may still be legal. */
static void begin_test(Lowering *lowering) {
    begin_if(lowering->code, read_int(lowering->code, lowering->view.judge->is_legal, (Bounds){0, 1}));
}

static void end_test(Lowering *lowering, Int holds, Span span, const char *otherwise) {
    const Judge *judge = lowering->view.judge;
    if (judge->explains)
        emit(lowering->code, OP_DEMAND, note_at(lowering, span, otherwise), holds.operand, 0);
    write_cell(lowering->code, judge->is_legal, holds.operand);
    end_block(lowering->code);
}

void judge_forbid(Lowering *lowering, const Term *condition) {
    if (!lowering->view.judge)
        return;
    begin_test(lowering);
    const Int is_forbidden = lower_scalar(lowering, condition);
    end_test(lowering, negation(lowering->code, is_forbidden), condition->span,
             forbidden_text(lowering, condition));
}

/* One function serves every rule, since these conditions can be long. */
static Int write_forbidden(Lowering *lowering, const void *subject) {
    Builder *code = lowering->code;
    const bool explains = *(const bool *)subject;
    const Terms *forbids = &lowering->game->forbids;
    Int holds = constant(code, 0);
    lowering->view.mover = other_side(lowering->view.me);
    lowering->view.is_turn_over = true;
    for (uint32_t i = 0; i < forbids->count; i++) {
        return_if(code, holds, holds);
        holds = lower_scalar(lowering, forbids->items[i]);
        if (explains)
            emit(code, OP_DEMAND,
                 note_at(lowering, forbids->items[i]->span, forbidden_text(lowering, forbids->items[i])),
                 negation(code, holds).operand, 0);
    }
    return holds;
}

Int is_turn_forbidden(Lowering *lowering, bool explains) {
    const Request request = {.name = explains ? "explain_forbids" : "is_forbidden",
                             .side = lowering->view.me,
                             .write = write_forbidden,
                             .subject = &explains};
    return call_condition(lowering, &request, constant(lowering->code, 0));
}

static void judge_forbids(Lowering *lowering) {
    Builder *code = lowering->code;
    const Judge *judge = lowering->view.judge;
    if (!lowering->game->forbids.count)
        return;
    begin_test(lowering);
    write_cell(code, judge->is_legal, negation(code, is_turn_forbidden(lowering, judge->explains)).operand);
    end_block(code);
}

static void judge_repetition(Lowering *lowering) {
    Builder *code = lowering->code;
    const RepetitionRule *rule = lowering->repetition;
    begin_test(lowering);
    const Int applies = rule->when ? lower_scalar(lowering, rule->when) : constant(code, 1);
    settle(lowering, lowering->view.mover);
    const Int is_known = less(code, constant(code, 0), (Int){emit(code, OP_SEEN, 0, 0, 0)});
    end_test(lowering, negation(code, both(code, applies, is_known)), rule->span,
             "it recreates an earlier position");
}

static void judge_end_of_turn(Lowering *lowering) {
    const View outer = lowering->view;
    pass_turn(lowering);
    judge_forbids(lowering);
    if (judges_repetition(lowering, outer.judge->legality))
        judge_repetition(lowering);
    lowering->view = outer;
}

static void judge_rest_of_turn(Lowering *lowering) {
    const Judge *judge = lowering->view.judge;
    begin_test(lowering);
    end_test(lowering, has_next_step(lowering, judge->legality), rule_span(judge->rule),
             "the turn could not be finished legally after it");
}

/* A `forbid` sees the side's choices alone, but the state that may be repeated is that after the whole turn.
 */
static void judge_choices(Lowering *lowering) {
    const View outer = lowering->view;
    const bool looks_back = judges_repetition(lowering, outer.judge->legality);
    if (looks_back)
        begin_trial(lowering->code);
    arrive(lowering, outer.me);
    pass_turn(lowering);
    judge_forbids(lowering);
    lowering->view = outer;
    if (!looks_back)
        return;
    end_block(lowering->code);
    carry_out_turn(lowering);
    pass_turn(lowering);
    judge_repetition(lowering);
    lowering->view = outer;
}

static void judge_move(Lowering *lowering, Int move) {
    Builder *code = lowering->code;
    const MoveRule *rule = lowering->view.judge->rule;
    if (lowering->program->turn_order != TURNS_ALTERNATE) {
        begin_if(code, choose_for_unit(lowering, rule, move));
        judge_rest_of_turn(lowering);
        begin_else(code);
        judge_choices(lowering);
        end_block(code);
        return;
    }
    perform_move(lowering, rule, move);
    if (!rule->has_then) {
        judge_end_of_turn(lowering);
        return;
    }
    begin_test(lowering);
    begin_if(code, turn_goes_on(lowering));
    judge_rest_of_turn(lowering);
    begin_else(code);
    judge_end_of_turn(lowering);
    end_block(code);
    end_block(code);
}

static Int try_move(Lowering *lowering, Judge judge, Int move) {
    Builder *code = lowering->code;
    judge.is_legal = int_cell(code, constant(code, 1));
    lowering->view.judge = &judge;
    lowering->view.is_legal = &judge.is_legal;
    begin_trial(code);
    judge_move(lowering, move);
    end_block(code);
    lowering->view.judge = NULL;
    lowering->view.is_legal = NULL;
    return read_int(code, judge.is_legal, (Bounds){0, 1});
}

static Int write_judgement(Lowering *lowering, const void *subject) {
    return try_move(lowering, *(const Judge *)subject, argument(0));
}

static const char *test_name(Lowering *lowering, const MoveRule *rule, Legality legality) {
    return arena_format(lowering->arena, "is_%s_%s_%u", legality_name(legality), rule->encoding->name,
                        rule_index(lowering, rule));
}

static void return_if_required(Lowering *lowering, const MoveRule *rule) {
    const Block prelude = rule_action(rule)->prelude;
    const uint32_t depth = block_depth(lowering->code);
    for (uint32_t i = 0; i < prelude.count; i++)
        test_prelude_statement(lowering, prelude.items[i]);
    emit_return(lowering->code, constant(lowering->code, 1));
    end_blocks_to(lowering->code, depth);
}

static Int write_requirements(Lowering *lowering, const void *subject) {
    const MoveRule *rule = subject;
    if (rule->general) {
        visit_arguments(lowering, rule, argument(0), &(MoveVisitor){.use = return_if_required});
    } else {
        const RuleParameter *parameters = rule->encoding->parameters;
        const Int from = unpacked_argument(lowering, &parameters[PARAMETER_FROM], argument(0));
        bind_ends(lowering, rule->lines[0], from,
                  unpacked_argument(lowering, &parameters[PARAMETER_TO], argument(0)));
        return_if_required(lowering, rule);
    }
    return constant(lowering->code, 0);
}

Int meets_requirements(Lowering *lowering, const MoveRule *rule, Int move) {
    const Request request = {.name = test_name(lowering, rule, LEGALITY_CANDIDATE),
                             .side = lowering->view.me,
                             .write = write_requirements,
                             .subject = rule};
    return call_condition(lowering, &request, move);
}

Int is_allowed_move(Lowering *lowering, const MoveRule *rule, Legality legality, Int move) {
    const Judge judge = {.rule = rule, .legality = weakest_legality(lowering, legality)};
    const Request request = {.name = test_name(lowering, rule, judge.legality),
                             .side = lowering->view.me,
                             .write = write_judgement,
                             .subject = &judge};
    return call_condition(lowering, &request, move);
}

Int explain_judgement(Lowering *lowering, const MoveRule *rule, Int move) {
    if (!needs_judging(lowering, rule, LEGALITY_LEGAL))
        return constant(lowering->code, 1);
    return try_move(lowering, (Judge){.rule = rule, .legality = LEGALITY_LEGAL, .explains = true}, move);
}
