#include "compiler/lower/entries/outcome.h"

#include "compiler/builder/formula.h"
#include "compiler/lower/entries/draw.h"
#include "compiler/lower/expression.h"
#include "compiler/lower/generate.h"
#include "compiler/lower/routine.h"
#include "compiler/lower/rules.h"
#include "compiler/lower/storage.h"
#include "compiler/lower/trend.h"
#include "compiler/lower/value.h"

static Int scored_outcome(Lowering *lowering, Int score) {
    Builder *code = lowering->code;
    const int me = lowering->view.me;
    const Int size = arithmetic(code, OP_MAXIMUM, score, times_number(code, score, -1));
    const Int margin = arithmetic(code, OP_MINIMUM, size, constant(code, LARGEST_NUMBER >> VERDICT_BITS));
    const Int wins = less(code, constant(code, 0), score);
    const Int winner = choose(code, wins, constant(code, me), constant(code, other_side(me)));
    const Int decided =
        plus(code, times_number(code, margin, 1 << VERDICT_BITS), plus_number(code, winner, VERDICT_WIN));
    const Int is_level = equals_number(code, score, 0);
    return choose(code, is_level, constant(code, VERDICT_DRAW), decided);
}

static Int outcome_of(Lowering *lowering, const Target *target) {
    switch (target->tag) {
    case TARGET_WIN: return constant(lowering->code, VERDICT_WIN + lowering->view.me);
    case TARGET_LOSS: return constant(lowering->code, VERDICT_WIN + other_side(lowering->view.me));
    case TARGET_DRAW: return constant(lowering->code, VERDICT_DRAW);
    default: return scored_outcome(lowering, lower_scalar(lowering, target->score));
    }
}

static void return_outcome(Lowering *lowering, Int outcome, const void *context) {
    (void)context;
    emit_return(lowering->code, outcome);
}

static const Ending PLAIN_ENDING = {return_outcome, NULL};

static bool applies_to_me(const Lowering *lowering, const Target *target) {
    return target->side == NO_INDEX || target->side == lowering->view.me;
}

const Watch *watch_targets(Lowering *lowering) {
    const View outer = lowering->view;
    Watch *watch = ARENA_NEW(lowering->arena, Watch);
    watch->likely = int_cell(lowering->code, constant(lowering->code, NOWHERE));
    watch->rows = ARENA_ARRAY(lowering->arena, Rows *, (size_t)lowering->game->target_count * SIDE_COUNT);
    for (uint32_t i = 0; i < lowering->game->target_count && lowering->program->pending_field == NO_INDEX;
         i++) {
        const Target *target = &lowering->game->targets[i];
        for (int side = 0; side < SIDE_COUNT; side++) {
            lowering->view.me = side;
            const Sources of_the_turn = SOURCE_MOVER | SOURCE_STUCK | SOURCE_OTHER;
            if (applies_to_me(lowering, target) &&
                !(trend_of_term(lowering, target->condition, side).rising & of_the_turn))
                watch->rows[i * SIDE_COUNT + side] = watch_rows(lowering, target->condition);
        }
    }
    lowering->view = outer;
    return watch;
}

static Int holds_now(Lowering *lowering, const Target *target, const Watch *watch) {
    Builder *code = lowering->code;
    const Rows *rows =
        watch ? watch->rows[(target - lowering->game->targets) * SIDE_COUNT + lowering->view.me] : NULL;
    if (!rows)
        return tabulated(code, lower_scalar(lowering, target->condition));
    return has_new_row(lowering, rows,
                       read_int(code, watch->likely, type_bounds(lowering, &(Type){.tag = TYPE_POINT})));
}

/* Ends the game if the target holds for `me`. Returns whether it ever can. `watch` may be NULL. */
static bool try_target(Lowering *lowering, const Target *target, const Watch *watch, Ending ending) {
    Builder *code = lowering->code;
    if (!applies_to_me(lowering, target))
        return false;
    const Int holds = holds_now(lowering, target, watch);
    if (is_always(code, holds, 0))
        return false;
    begin_if(code, holds);
    const Int outcome = outcome_of(lowering, target);
    const View outer = lowering->view;
    lowering->view.me = outer.mover;
    ending.write(lowering, outcome, ending.context);
    lowering->view = outer;
    end_block(code);
    return true;
}

/* Before the turn no target held, and the side that moved was not stuck. That is not known of a turn of
 * several steps, which may have been set up halfway. */
void try_targets_after_turn(Lowering *lowering, const Watch *watch, Ending ending) {
    const View outer = lowering->view;
    const Trend change = trend_without(change_by_turn(lowering, other_side(outer.mover)), SOURCE_STUCK);
    const bool may_skip =
        uses_pass(lowering->code, PASS_TARGETS) && lowering->program->pending_field == NO_INDEX;
    lowering->view.stuckness = STUCK_NO;
    for (uint32_t i = 0; i < lowering->game->target_count; i++) {
        const Target *target = &lowering->game->targets[i];
        for (int turn = 1; turn <= SIDE_COUNT; turn++) {
            lowering->view.me = (outer.mover + turn) % SIDE_COUNT;
            if (!may_skip || can_raise(change, trend_of_term(lowering, target->condition, lowering->view.me)))
                try_target(lowering, target, watch, ending);
        }
    }
    lowering->view = outer;
}

static Int write_targets_after_turn(Lowering *lowering, const void *subject) {
    (void)subject;
    try_targets_after_turn(lowering, NULL, PLAIN_ENDING);
    return constant(lowering->code, VERDICT_ONGOING);
}

static void return_unless_outranked(Lowering *lowering, Int outcome, const void *context) {
    (void)context;
    emit_return(lowering->code,
                lowering->stuck_outranks ? full_outcome(lowering, constant(lowering->code, 0)) : outcome);
}

Int outcome_after_turn(Lowering *lowering, const Watch *watch) {
    Builder *code = lowering->code;
    try_targets_after_turn(lowering, watch, (Ending){return_unless_outranked, NULL});
    return_if(code, has_opening_move(lowering), constant(code, VERDICT_ONGOING));
    return target_outcome(lowering, STUCK_YES);
}

Int target_outcome_after_turn(Lowering *lowering) {
    const Request request = {
        .name = "targets_after_turn", .side = lowering->view.me, .write = write_targets_after_turn};
    return call_routine(lowering, &request, constant(lowering->code, 0));
}

static Int write_targets(Lowering *lowering, const void *subject) {
    Builder *code = lowering->code;
    View *view = &lowering->view;
    const uint64_t stuck_reads = lowering->stuck_reads;
    view->stuckness = *(const Stuckness *)subject;
    for (uint32_t i = 0; i < lowering->game->target_count; i++) {
        for (int turn = 1; turn <= SIDE_COUNT; turn++) {
            view->me = (view->mover + turn) % SIDE_COUNT;
            const bool can_hold = try_target(lowering, &lowering->game->targets[i], NULL, PLAIN_ENDING);
            lowering->live_targets[i] |= can_hold;
            lowering->stuck_outranks |=
                can_hold && view->stuckness == STUCK_NO && lowering->stuck_reads != stuck_reads;
        }
    }
    if (view->stuckness == STUCK_NO)
        return constant(code, VERDICT_ONGOING);
    const char *text = arena_format(
        lowering->arena,
        "%s has no legal move, but no target holds; the game needs a line such as `target loss when stuck`",
        lowering->program->sides[view->mover]);
    emit(code, OP_FAULT, note_at(lowering, lowering->span, text), constant(code, 0).operand, 0);
    return constant(code, VERDICT_DRAW);
}

Int target_outcome(Lowering *lowering, Stuckness stuckness) {
    const char *name = stuckness == STUCK_YES ? "targets_when_stuck" : "targets";
    const Request request = {
        .name = name, .side = lowering->view.me, .write = write_targets, .subject = &stuckness};
    return call_routine(lowering, &request, constant(lowering->code, 0));
}

static Int repetition_outcome(Lowering *lowering) {
    const Target *ending = &lowering->repetition->ending;
    const View outer = lowering->view;
    lowering->view.me = ending->side == NO_INDEX ? other_side(outer.mover) : ending->side;
    const Int outcome = outcome_of(lowering, ending);
    lowering->view = outer;
    return outcome;
}

bool ends_by_repetition(const Lowering *lowering) {
    return lowering->program->repetition == REPETITION_DRAWS ||
           lowering->program->repetition == REPETITION_DECIDES;
}

Int history_outcome(Lowering *lowering, Int occurrences) {
    Builder *code = lowering->code;
    const Program *program = lowering->program;
    const Cell outcome = int_cell(code, constant(code, VERDICT_ONGOING));
    if (program->quiet_field != NO_INDEX) {
        begin_if(code, less(code, constant(code, lowering->quiet_turns - 1),
                            load_int(lowering, program->quiet_field)));
        write_cell(code, outcome, constant(code, VERDICT_DRAW).operand);
        end_block(code);
    }
    if (ends_by_repetition(lowering)) {
        begin_if(code, less(code, constant(code, lowering->occurrences - 1), occurrences));
        write_cell(code, outcome, repetition_outcome(lowering).operand);
        end_block(code);
    }
    return read_int(code, outcome, UNBOUNDED);
}

static Int write_outcome(Lowering *lowering, const void *subject) {
    Builder *code = lowering->code;
    const bool is_for_playout = *(const bool *)subject;
    return_if(code, is_mid_turn(lowering), constant(code, VERDICT_ONGOING));

    /* Trying a move in a finished game may fault, so the targets come first unless being stuck outranks one.
     */
    const Int outcome = target_outcome(lowering, STUCK_NO);
    if (!lowering->stuck_outranks)
        return_if(code, less(code, constant(code, VERDICT_ONGOING), outcome), outcome);

    begin_if(code, negation(code, is_for_playout ? can_draw_move(lowering) : has_opening_move(lowering)));
    emit_return(code, target_outcome(lowering, STUCK_YES));
    end_block(code);

    return_if(code,
              either(code, equals_number(code, argument(0), 0),
                     less(code, constant(code, VERDICT_ONGOING), outcome)),
              outcome);
    return history_outcome(lowering, ends_by_repetition(lowering) ? (Int){emit(code, OP_SEEN, 0, 0, 0)}
                                                                  : constant(code, 1));
}

Int full_outcome(Lowering *lowering, Int applies_draws) {
    const Request request = {
        .name = "outcome", .side = lowering->view.me, .write = write_outcome, .subject = &(bool){false}};
    return call_routine(lowering, &request, applies_draws);
}

Int playout_outcome(Lowering *lowering) {
    const Request request = {.name = "playout_outcome",
                             .side = lowering->view.me,
                             .write = write_outcome,
                             .subject = &(bool){true}};
    return call_routine(lowering, &request, constant(lowering->code, 1));
}
