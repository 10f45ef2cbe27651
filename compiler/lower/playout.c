#include "compiler/lower/playout.h"

#include "compiler/lower/generate.h"
#include "compiler/lower/judge.h"
#include "compiler/lower/outcome.h"
#include "compiler/lower/routine.h"
#include "compiler/lower/rules.h"
#include "compiler/lower/storage.h"
#include "compiler/lower/turn.h"

/* Proposed moves drawn before the legal moves are counted instead. */
enum { MOST_DRAWS = 16 };

static Int random_place(Builder *code, Int count) {
    return_if(code, equals_number(code, count, 0), constant(code, NO_MOVE));
    return (Int){emit(code, OP_RANDOM, count.operand, 0, 0)};
}

static void return_if_legal(Lowering *lowering, const MoveRule *rule, Int move) {
    Builder *code = lowering->code;
    const uint32_t depth = block_depth(code);
    begin_if(code, is_move_of(lowering, rule, move));
    if (rule->has_late_test)
        begin_if(code, meets_requirements(lowering, rule, move));
    if (needs_judging(lowering, rule, LEGALITY_LEGAL))
        begin_if(code, is_allowed_move(lowering, rule, LEGALITY_LEGAL, move));
    emit_return(code, move);
    end_blocks_to(code, depth);
}

static bool has_costly_test(const Lowering *lowering) {
    for (uint32_t i = 0; i < lowering->rule_count; i++)
        if (lowering->rules[i].has_late_test)
            return true;
    return weakest_legality(lowering, LEGALITY_LEGAL) != LEGALITY_CANDIDATE;
}

/* Every legal move is as likely to be drawn and kept, and so the choice stays uniform. */
static void return_a_lucky_draw(Lowering *lowering) {
    Builder *code = lowering->code;
    const Int count = call_generator(lowering, SINK_COUNT, LEGALITY_PROPOSED, constant(code, 0));
    begin_for(code, constant(code, 1), constant(code, MOST_DRAWS), KEEPS_STATE);
    const Int move = call_generator(lowering, SINK_PICK, LEGALITY_PROPOSED, random_place(code, count));
    for (const MoveRule *rule = lowering->rules; rule < lowering->rules + lowering->rule_count; rule++)
        if (rule->is_offered)
            return_if_legal(lowering, rule, move);
    end_block(code);
}

static Int write_draw(Lowering *lowering, const void *subject) {
    Builder *code = lowering->code;
    (void)subject;
    if (!has_costly_test(lowering)) {
        /* Written out together, counting and picking share their groups. */
        const Int count = generate_moves(lowering, SINK_COUNT, LEGALITY_CANDIDATE, constant(code, 0));
        return generate_moves(lowering, SINK_PICK, LEGALITY_CANDIDATE, random_place(code, count));
    }
    return_a_lucky_draw(lowering);
    const Int count = call_generator(lowering, SINK_COUNT, LEGALITY_LEGAL, constant(code, 0));
    return call_generator(lowering, SINK_PICK, LEGALITY_LEGAL, random_place(code, count));
}

Int draw_move(Lowering *lowering) {
    const Request request = {.name = "draw_move", .side = lowering->view.me, .write = write_draw};
    return call_routine(lowering, &request, constant(lowering->code, 0));
}

static Int packed_result(Builder *code, Int outcome, Cell played) {
    const Int verdict = arithmetic(code, OP_AND, outcome, constant(code, (1 << VERDICT_BITS) - 1));
    return plus(code, verdict, times_number(code, read_int(code, played, UNBOUNDED), 1 << VERDICT_BITS));
}

static void return_if_over(Lowering *lowering, Cell played) {
    Builder *code = lowering->code;
    const Int yes = constant(code, 1);
    begin_if(code, negation(code, is_mid_turn(lowering)));
    const Int outcome = target_outcome(lowering, STUCK_NO);
    begin_if(code, outcome);
    emit_return(
        code, packed_result(code, lowering->stuck_outranks ? full_outcome(lowering, yes) : outcome, played));
    end_block(code);
    begin_if(code, history_outcome(lowering));
    emit_return(code, packed_result(code, full_outcome(lowering, yes), played));
    end_block(code);
    end_block(code);
}

static void play_one_move(Lowering *lowering, Cell played) {
    Builder *code = lowering->code;
    return_if_over(lowering, played);
    const Int move = draw_move(lowering);
    begin_if(code, less(code, move, constant(code, 0)));
    emit_return(code, packed_result(code, target_outcome(lowering, STUCK_YES), played));
    end_block(code);

    apply_move(lowering, move);
    add_to_cell(code, played, constant(code, 1));
    if (lowering->program->repetition != REPETITION_FREE) {
        begin_if(code, negation(code, is_mid_turn(lowering)));
        emit(code, OP_REMEMBER, 0, 0, 0);
        end_block(code);
    }
    if (lowering->fault_count) {
        const Int has_fault = {emit(code, OP_FAULTED, 0, 0, 0)};
        return_if(code, has_fault, packed_result(code, constant(code, VERDICT_ONGOING), played));
    }
}

static void begin_if_to_move(Lowering *lowering, int side) {
    lowering->view = view_of_side(lowering, side);
    begin_if(lowering->code,
             equals_number(lowering->code, load_int(lowering, lowering->program->mover_field), side));
}

/* One round of the loop has a move for each side, so that the side is a constant in each. */
Int write_playout(Lowering *lowering) {
    Builder *code = lowering->code;
    const Int limit = argument(0);
    const Cell played = int_cell(code, constant(code, 0));
    begin_for(code, constant(code, 1), limit, CHANGES_STATE);
    for (int side = 0; side < SIDE_COUNT; side++) {
        begin_if_to_move(lowering, side);
        emit(code, OP_BREAK_IF, equals(code, read_int(code, played, UNBOUNDED), limit).operand, 0, 0);
        play_one_move(lowering, played);
        end_block(code);
    }
    end_block(code);

    for (int side = 0; side < SIDE_COUNT; side++) {
        begin_if_to_move(lowering, side);
        emit_return(code, packed_result(code, full_outcome(lowering, constant(code, 1)), played));
        end_block(code);
    }
    return constant(code, VERDICT_ONGOING);
}

static Int tally_of(Builder *code, Int result) {
    const Int verdict = arithmetic(code, OP_AND, result, constant(code, (1 << VERDICT_BITS) - 1));
    const Int lack = times_number(code, plus_number(code, verdict, -(VERDICT_WIN + SIDE_COUNT)), -TALLY_BITS);
    const Int one = arithmetic(code, OP_SHIFT_RIGHT, constant(code, INT64_C(1) << TALLY_MOVES_SHIFT), lack);
    const Int moves = arithmetic(code, OP_SHIFT_RIGHT, result, constant(code, VERDICT_BITS));
    return plus(code, one, times_number(code, moves, INT64_C(1) << TALLY_MOVES_SHIFT));
}

Int write_playouts(Lowering *lowering) {
    Builder *code = lowering->code;
    if (lowering->program->repetition != REPETITION_FREE)
        return constant(code, 0);
    const Cell tally = int_cell(code, constant(code, 0));
    begin_for(code, constant(code, 1), argument(0), KEEPS_STATE);
    begin_trial(code);
    const Int result = emit_call(code, lowering->program->entries[ENTRY_PLAYOUT], argument(1),
                                 constant(code, 0), CHANGES_STATE);
    add_to_cell(code, tally, tally_of(code, result));
    end_block(code);
    end_block(code);
    return read_int(code, tally, UNBOUNDED);
}
