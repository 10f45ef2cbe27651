#include "compiler/lower/pins.h"

#include "compiler/lower/expression.h"
#include "compiler/lower/storage.h"
#include "compiler/lower/trend.h"

Set supposed_empty(Lowering *lowering) {
    const Supposition *supposition = lowering->view.supposition;
    const Set empty = empty_points(lowering);
    return supposition ? unite(lowering->code, empty, supposition->lifted) : empty;
}

Set supposed_pieces(Lowering *lowering) {
    const Supposition *supposition = lowering->view.supposition;
    if (!supposition)
        return occupied_points(lowering);
    return supposition->fills_pieces
               ? all_points(lowering->code)
               : subtract(lowering->code, occupied_points(lowering), supposition->lifted);
}

static Trend trend_of_forbids(const Lowering *lowering) {
    Trend trend = {0};
    for (uint32_t i = 0; i < lowering->game->forbids.count; i++)
        trend = joined_trends(trend,
                              trend_of_term(lowering, lowering->game->forbids.items[i], lowering->view.me));
    return trend_without(trend, SOURCE_MOVER);
}

static Int may_be_forbidden(Lowering *lowering, Set lifted) {
    Builder *code = lowering->code;
    const View outer = lowering->view;
    const Supposition supposition = {lifted, trend_of_forbids(lowering).rising & SOURCE_PIECES};
    lowering->view.supposition = &supposition;
    lowering->view.mover = other_side(outer.me);
    Int holds = constant(code, 0);
    for (uint32_t i = 0; i < lowering->game->forbids.count; i++)
        holds = either(code, holds, lower_scalar(lowering, lowering->game->forbids.items[i]));
    lowering->view = outer;
    return holds;
}

/* A fault on a board that is only supposed would be no fault of the game's. */
static bool can_suppose(Lowering *lowering, Trend forbids) {
    const Sources unknown = SOURCE_STUCK | SOURCE_OTHER;
    if (((forbids.rising | forbids.falling) & unknown) || (forbids.falling & SOURCE_EMPTY) ||
        (forbids.rising & forbids.falling & SOURCE_PIECES))
        return false;
    const Rehearsal rehearsal = begin_rehearsal(lowering);
    may_be_forbidden(lowering, no_points(lowering->code));
    end_rehearsal(lowering);
    return is_faultless(lowering, rehearsal);
}

bool only_uncovers(Lowering *lowering, const MoveRule *rule) {
    const int me = lowering->view.me;
    if (!uses_pass(lowering->code, PASS_PINS) || lowering->program->turn_order != TURNS_ALTERNATE ||
        rule->general || rule->encoding->is_strike || rule->has_forbid || rule->has_then)
        return false;
    if (!lowering->pins[me].are_known) {
        const Trend forbids = trend_of_forbids(lowering);
        lowering->pins[me].are_known = true;
        lowering->pins[me].by_rule = ARENA_ARRAY(lowering->arena, bool, lowering->rule_count);
        const uint32_t count = can_suppose(lowering, forbids) ? lowering->rule_count : 0;
        for (uint32_t i = 0; i < count; i++) {
            const Trend step = change_by_step(lowering, &lowering->rules[i], me);
            lowering->pins[me].by_rule[i] =
                !can_raise(trend_without(step, SOURCE_EMPTY | SOURCE_PIECES), forbids) &&
                !can_raise(change_by_effects(lowering, &lowering->rules[i], me), forbids);
        }
    }
    return lowering->pins[me].by_rule[rule - lowering->rules];
}

/* One test with all of them lifted usually clears them all. */
Set doubtful_pieces(Lowering *lowering) {
    Builder *code = lowering->code;
    const uint32_t depth = block_depth(code);
    Set pieces = no_points(code);
    for (const MoveRule *rule = lowering->rules; rule < lowering->rules + lowering->rule_count; rule++)
        if (only_uncovers(lowering, rule))
            pieces = unite(code, pieces, kind_points(lowering, rule->kind, lowering->view.me));
    if (is_always_empty(code, pieces))
        return pieces;

    const Cell doubtful = set_cell(code, no_points(code));
    begin_if(code, may_be_forbidden(lowering, pieces));
    const Set piece = single(code, begin_each(code, pieces, KEEPS_STATE));
    const Int is_doubtful = may_be_forbidden(lowering, piece);
    unite_into_cell(code, doubtful, choose_set(code, is_doubtful, piece, no_points(code)));
    end_blocks_to(code, depth);
    return read_set(code, doubtful);
}
