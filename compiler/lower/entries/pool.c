#include "compiler/lower/entries/pool.h"

#include "compiler/builder/formula.h"
#include "compiler/lower/entries/draw.h"
#include "compiler/lower/expression.h"
#include "compiler/lower/rules.h"
#include "compiler/lower/survey.h"
#include "compiler/lower/trend.h"
#include "compiler/lower/turn.h"

static const Term *domain_of(const MoveRule *rule) {
    return rule->general->parameters[0].domain;
}

static Set points_left(Lowering *lowering, const MoveRule *rule, int side) {
    lowering->view = view_of_side(lowering, side);
    return lower_set(lowering, domain_of(rule));
}

void perform_placement(Lowering *lowering, const MoveRule *rule, Int point) {
    const View outer = lowering->view;
    const Int move = constant(lowering->code, rule_index(lowering, rule));
    const Bounds points = {0, (int64_t)lowering->program->board.slots - 1};
    know_argument(lowering, move, rule->encoding->parameters, with_bounds(lowering->code, point, points));
    perform_move(lowering, rule, move);
    lowering->view = outer;
}

/* Plays a move at an unknown point, and compares the points before it and after it. */
static bool uses_up_its_point(Lowering *lowering, const MoveRule *rule, int side) {
    Builder *code = lowering->code;
    builder_open(code);
    const Int point = unknown_int(code, UNBOUNDED);
    const Set first_sides = points_left(lowering, rule, 0);
    const Set before = points_left(lowering, rule, side);
    perform_placement(lowering, rule, point);
    const Set after = points_left(lowering, rule, other_side(side));
    const Set used = single(code, point);
    const bool is_used_up =
        agree_outside(code, no_points(code), before, first_sides) &&
        agree_outside(code, subtract(code, used, before), after, subtract(code, before, used));
    builder_close(code);
    return is_used_up;
}

static const MoveRule *lone_rule(const Lowering *lowering) {
    const MoveRule *lone = NULL;
    for (const MoveRule *rule = lowering->rules; rule < lowering->rules + lowering->rule_count; rule++) {
        if (rule->is_offered && lone)
            return NULL;
        lone = rule->is_offered ? rule : lone;
    }
    return lone;
}

/* A fault is traced by drawing the same moves again one by one, which the pool would not allow. */
const MoveRule *pooled_rule(Lowering *lowering) {
    const MoveRule *rule = lone_rule(lowering);
    if (!uses_pass(lowering->code, PASS_POOL) || !rule || !rule->general ||
        rule->general->parameter_count != 1 || lowering->program->pending_field != NO_INDEX ||
        lowering->game->settle.count || lowering->fault_count || lowering->repetition ||
        has_costly_test(lowering) || domain_of(rule)->type->tag != TYPE_SET ||
        block_has(lowering, rule->general->action.prelude, STATEMENT_REQUIRE))
        return NULL;
    const View outer = lowering->view;
    bool is_pooled = true;
    for (int side = 0; side < SIDE_COUNT && is_pooled; side++) {
        const Trend trend = trend_of_term(lowering, domain_of(rule), side);
        is_pooled =
            !(trend.rising & (SOURCE_STUCK | SOURCE_OTHER)) && uses_up_its_point(lowering, rule, side);
    }
    lowering->view = outer;
    return is_pooled ? rule : NULL;
}

Int fill_pool(Lowering *lowering, const MoveRule *rule) {
    const Set points = points_left(lowering, rule, 0);
    emit(lowering->code, OP_POOL, points.operand, 0, 0);
    return count_of(lowering->code, points);
}
