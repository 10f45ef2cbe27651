#include "compiler/lower/entries/playout.h"

#include "compiler/lower/closure.h"
#include "compiler/lower/entries/absence.h"
#include "compiler/lower/entries/draw.h"
#include "compiler/lower/entries/outcome.h"
#include "compiler/lower/entries/pool.h"
#include "compiler/lower/entries/progress.h"
#include "compiler/lower/generate.h"
#include "compiler/lower/routine.h"
#include "compiler/lower/rules.h"
#include "compiler/lower/storage.h"
#include "compiler/lower/turn.h"

/* A game that is being played out. Where repetition ends it, a state that the playout made is remembered
 * only as it is left, and not even then if it cannot come again. */
typedef struct {
    Cell played;
    const MoveRule *pooled; /* the rule whose points are in the pool, or NULL */
    Int pool_size;          /* before the first move */
    KeptClosures *closures;
    const Watch *watch;
    Cell has_progressed; /* by the last move */
} Playout;

/* A part of the moves, of which no other part has any at the time. */
typedef struct {
    Selection selection;
    int64_t continuation; /* or NO_INDEX, for the moves of `selection` */
} Part;

static Int packed_result(Builder *code, Int outcome, Int played) {
    const Int verdict = arithmetic(code, OP_AND, outcome, constant(code, (1 << VERDICT_BITS) - 1));
    return plus(code, verdict, times_number(code, played, 1 << VERDICT_BITS));
}

static Int moves_played(Builder *code, const Playout *playout) {
    return read_int(code, playout->played, UNBOUNDED);
}

static void end_with(Lowering *lowering, const Playout *playout, Int outcome) {
    emit_return(lowering->code,
                packed_result(lowering->code, outcome, moves_played(lowering->code, playout)));
}

static void remember_between_turns(Lowering *lowering, Int is_wanted) {
    Builder *code = lowering->code;
    begin_if(code, both(code, is_wanted, negation(code, is_mid_turn(lowering))));
    emit(code, OP_REMEMBER, 0, 0, 0);
    end_block(code);
}

static Int is_unremembered(Lowering *lowering, const Playout *playout) {
    Builder *code = lowering->code;
    return ends_by_repetition(lowering) ? less(code, constant(code, 0), moves_played(code, playout))
                                        : constant(code, 0);
}

static void end_by_judging(Lowering *lowering, const Playout *playout) {
    remember_between_turns(lowering, is_unremembered(lowering, playout));
    end_with(lowering, playout, playout_outcome(lowering));
}

static Int count_occurrences(Lowering *lowering, const Playout *playout) {
    Builder *code = lowering->code;
    if (!ends_by_repetition(lowering))
        return constant(code, 1);
    const Cell count = int_cell(code, constant(code, 1));
    begin_if(code, negation(code, read_int(code, playout->has_progressed, (Bounds){0, 1})));
    const Int seen = {emit(code, OP_SEEN, 0, 0, 0)};
    write_cell(code, count, plus(code, seen, is_unremembered(lowering, playout)).operand);
    end_block(code);
    return read_int(code, count, UNBOUNDED);
}

/* Takes note of a move that is about to be made. */
static void announce(Lowering *lowering, const Playout *playout, Int move) {
    Builder *code = lowering->code;
    write_cell(code, playout->watch->likely, likely_point(lowering, move).operand);
    if (!ends_by_repetition(lowering))
        return;
    const Int is_progress = makes_progress(lowering, move);
    write_cell(code, playout->has_progressed, is_progress.operand);
    remember_between_turns(lowering,
                           both(code, negation(code, is_progress), is_unremembered(lowering, playout)));
}

static void end_by_target(Lowering *lowering, Int outcome, const void *playout) {
    end_with(lowering, playout, lowering->stuck_outranks ? playout_outcome(lowering) : outcome);
}

static void end_if_over(Lowering *lowering, const Playout *playout) {
    Builder *code = lowering->code;
    const uint32_t depth = block_depth(code);
    if (lowering->program->pending_field != NO_INDEX)
        begin_if(code, negation(code, is_mid_turn(lowering)));
    lowering->view.closures = playout->closures;
    try_targets_after_turn(lowering, playout->watch, (Ending){end_by_target, playout});
    lowering->view.closures = NULL;
    if (lowering->program->quiet_field != NO_INDEX || lowering->program->repetition != REPETITION_FREE) {
        begin_if(code, history_outcome(lowering, count_occurrences(lowering, playout)));
        end_by_judging(lowering, playout);
    }
    end_blocks_to(code, depth);
}

static void end_if_stuck(Lowering *lowering, const Playout *playout, Int is_stuck) {
    begin_if(lowering->code, is_stuck);
    end_with(lowering, playout, target_outcome(lowering, STUCK_YES));
    end_block(lowering->code);
}

static void offer_part(Lowering *lowering, Sink *sink, Part part) {
    if (part.continuation == NO_INDEX)
        offer_selected(lowering, sink, part.selection, all_points(lowering->code));
    else
        offer_continuation(lowering, sink, (uint32_t)part.continuation);
}

static Int count_part(Lowering *lowering, Part part) {
    Sink sink = open_sink(lowering, SINK_COUNT, LEGALITY_CANDIDATE, constant(lowering->code, 0));
    offer_part(lowering, &sink, part);
    return close_sink(lowering, &sink);
}

/* Written out together, counting and picking share their groups. */
static void perform_one_of(Lowering *lowering, const Playout *playout, Part part, Int count) {
    const View outer = lowering->view;
    Sink sink = open_fused_sink(lowering, SINK_PICK, random_number_below(lowering, count));
    offer_part(lowering, &sink, part);
    const Int move = close_sink(lowering, &sink);
    announce(lowering, playout, move);
    perform_offered_move(lowering, move, sink.offerings);
    lowering->view = outer;
}

static void perform_part(Lowering *lowering, const Playout *playout, Part part) {
    const Int count = count_part(lowering, part);
    end_if_stuck(lowering, playout, equals_number(lowering->code, count, 0));
    perform_one_of(lowering, playout, part, count);
}

static void perform_opening(Lowering *lowering, const Playout *playout) {
    Builder *code = lowering->code;
    if (!has_compulsion(lowering)) {
        perform_part(lowering, playout, (Part){{.tag = SELECT_OPENING}, NO_INDEX});
        return;
    }
    const Part compulsory = {{.tag = SELECT_COMPULSORY}, NO_INDEX};
    Sink sink = open_fused_sink(lowering, SINK_ANY, constant(code, 0));
    offer_part(lowering, &sink, compulsory);
    begin_if(code, close_sink(lowering, &sink));
    perform_one_of(lowering, playout, compulsory, count_part(lowering, compulsory));
    begin_else(code);
    perform_part(lowering, playout, (Part){{.tag = SELECT_OPTIONAL}, NO_INDEX});
    end_block(code);
}

static void perform_fused_move(Lowering *lowering, const Playout *playout) {
    Builder *code = lowering->code;
    const uint32_t depth = block_depth(code);
    for (uint32_t i = 0; i < lowering->continuation_count; i++) {
        begin_if(code, is_pending(lowering, i));
        perform_part(lowering, playout, (Part){.continuation = i});
        begin_else(code);
    }
    if (begin_if_unpromoted(lowering)) {
        perform_opening(lowering, playout);
        begin_else(code);
    }
    perform_opening(lowering, playout);
    end_blocks_to(code, depth);
}

static void perform_pooled_move(Lowering *lowering, const Playout *playout) {
    Builder *code = lowering->code;
    const Int left = arithmetic(code, OP_SUBTRACT, playout->pool_size, moves_played(code, playout));
    const Int point = {emit(code, OP_DRAW, left.operand, 0, 0)};
    write_cell(code, playout->watch->likely, point.operand);
    perform_placement(lowering, playout->pooled, point);
}

/* With `then a or b`, several continuations have moves at once. */
static bool can_fuse(const Lowering *lowering) {
    enum { MOST_CONTINUATIONS = 8 };
    return uses_pass(lowering->code, PASS_FUSION) && !has_costly_test(lowering) &&
           lowering->program->turn_order == TURNS_ALTERNATE && lowering->layout.step_count <= 1 &&
           lowering->continuation_count <= MOST_CONTINUATIONS;
}

static void play_one_move(Lowering *lowering, const Playout *playout) {
    Builder *code = lowering->code;
    if (playout->pooled) {
        perform_pooled_move(lowering, playout);
        end_step(lowering);
    } else if (can_fuse(lowering)) {
        perform_fused_move(lowering, playout);
        end_step(lowering);
    } else {
        const Int move = draw_move(lowering);
        end_if_stuck(lowering, playout, less(code, move, constant(code, 0)));
        announce(lowering, playout, move);
        apply_move(lowering, move);
    }
    add_to_cell(code, playout->played, constant(code, 1));
    if (lowering->program->repetition == REPETITION_FORBIDDEN)
        remember_between_turns(lowering, constant(code, 1));
    if (lowering->fault_count) {
        begin_if(code, (Int){emit(code, OP_FAULTED, 0, 0, 0)});
        end_with(lowering, playout, constant(code, VERDICT_ONGOING));
        end_block(code);
    }
}

static void begin_if_to_move(Lowering *lowering, int side) {
    lowering->view = view_of_side(lowering, side);
    begin_if(lowering->code,
             equals_number(lowering->code, load_int(lowering, lowering->program->mover_field), side));
}

/* Plays at most `a` moves from a state in which no target holds, with `b` points in the pool. One round
 * of the loop has a move for each side, so that the side is a constant in each. */
static Int write_rest_of_game(Lowering *lowering, const void *pooled) {
    Builder *code = lowering->code;
    const Int limit = argument(0);
    Playout playout = {
        .played = int_cell(code, constant(code, 0)), .pooled = pooled, .pool_size = argument(1)};
    playout.has_progressed = int_cell(code, constant(code, 0));
    playout.closures = keep_closures(lowering);
    playout.watch = watch_targets(lowering);
    begin_for(code, constant(code, 1), limit, CHANGES_STATE);
    for (int side = 0; side < SIDE_COUNT; side++) {
        const uint32_t depth = block_depth(code);
        lowering->view = view_of_side(lowering, side);
        if (side == 0 || lowering->program->pending_field != NO_INDEX)
            begin_if_to_move(lowering, side);
        emit(code, OP_BREAK_IF, equals(code, moves_played(code, &playout), limit).operand, 0, 0);
        end_if_over(lowering, &playout);
        play_one_move(lowering, &playout);
        end_blocks_to(code, depth);
    }
    end_block(code);

    for (int side = 0; side < SIDE_COUNT; side++) {
        begin_if_to_move(lowering, side);
        end_by_judging(lowering, &playout);
        end_block(code);
    }
    return constant(code, VERDICT_ONGOING);
}

/* What it takes to play out the present state, any number of times. */
typedef struct {
    uint32_t function;
    Int limit, pool_size;
} Preparation;

/* A game that is over gets a limit of 0, so that it is only judged; and none outlasts its pool. */
static Preparation prepare(Lowering *lowering, Int limit) {
    Builder *code = lowering->code;
    const Cell most_moves = int_cell(code, limit);
    for (int side = 0; side < SIDE_COUNT; side++) {
        const uint32_t depth = block_depth(code);
        begin_if_to_move(lowering, side);
        begin_if(code, negation(code, is_mid_turn(lowering)));
        begin_if(code, target_outcome(lowering, STUCK_NO));
        write_cell(code, most_moves, constant(code, 0).operand);
        end_blocks_to(code, depth);
    }
    const MoveRule *pooled = pooled_rule(lowering);
    const Request request = {"rest_of_game", NO_INDEX, write_rest_of_game, pooled, CHANGES_STATE, {0}};
    Preparation preparation = {routine_index(lowering, &request), read_int(code, most_moves, UNBOUNDED),
                               constant(code, 0)};
    if (pooled) {
        preparation.pool_size = fill_pool(lowering, pooled);
        preparation.limit = arithmetic(code, OP_MINIMUM, preparation.limit, preparation.pool_size);
    }
    return preparation;
}

static Int play_out(Builder *code, Preparation preparation) {
    return emit_call(code, preparation.function, preparation.limit, preparation.pool_size, CHANGES_STATE);
}

Int write_playout(Lowering *lowering) {
    return play_out(lowering->code, prepare(lowering, argument(0)));
}

static Int tally_of(Builder *code, Int result) {
    const Int verdict = arithmetic(code, OP_AND, result, constant(code, (1 << VERDICT_BITS) - 1));
    const Int lack = times_number(code, plus_number(code, verdict, -(VERDICT_WIN + SIDE_COUNT)), -TALLY_BITS);
    const Int one = arithmetic(code, OP_SHIFT_RIGHT, constant(code, INT64_C(1) << TALLY_MOVES_SHIFT), lack);
    const Int moves = arithmetic(code, OP_SHIFT_RIGHT, result, constant(code, VERDICT_BITS));
    return plus(code, one, times_number(code, moves, INT64_C(1) << TALLY_MOVES_SHIFT));
}

/* Drawing only reorders the pool, so it serves every game. */
Int write_playouts(Lowering *lowering) {
    Builder *code = lowering->code;
    if (lowering->program->repetition != REPETITION_FREE)
        return constant(code, 0);
    const Preparation preparation = prepare(lowering, argument(1));
    const Cell tally = int_cell(code, constant(code, 0));
    begin_for(code, constant(code, 1), argument(0), KEEPS_STATE);
    begin_trial(code);
    add_to_cell(code, tally, tally_of(code, play_out(code, preparation)));
    end_block(code);
    end_block(code);
    return read_int(code, tally, UNBOUNDED);
}
