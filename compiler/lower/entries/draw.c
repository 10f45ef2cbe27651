#include "compiler/lower/entries/draw.h"

#include "compiler/lower/generate.h"
#include "compiler/lower/judge.h"
#include "compiler/lower/routine.h"
#include "compiler/lower/rules.h"

/* Proposed moves drawn before the legal moves are counted instead. */
enum { MOST_DRAWS = 16 };

/* Returns a bound on the moves of any position, from the values that their arguments may take. */
static double most_moves(const Lowering *lowering) {
    double total = 0;
    for (const MoveRule *rule = lowering->rules; rule < lowering->rules + lowering->rule_count; rule++) {
        double moves = 1;
        for (uint32_t i = 0; i < rule->encoding->parameter_count; i++) {
            const Domain *domain = &rule->encoding->parameters[i].domain;
            moves *= (double)(domain->high - domain->low + 1);
        }
        total += moves;
    }
    return total;
}

/* One draw has 32 bits, which favour some numbers by a part in 2^32 / count. So a large count gets two. */
Int random_number_below(Lowering *lowering, Int count) {
    enum { MOST_FOR_ONE_DRAW = 1 << 22 };
    Builder *code = lowering->code;
    const Int narrow = {emit(code, OP_RANDOM, count.operand, 0, 0)};
    if (most_moves(lowering) <= MOST_FOR_ONE_DRAW)
        return narrow;
    const Cell number = int_cell(code, narrow);
    begin_if(code, less(code, constant(code, MOST_FOR_ONE_DRAW), count));
    const Int half = constant(code, INT64_C(1) << 31);
    const Int high = {emit(code, OP_RANDOM, half.operand, 0, 0)};
    const Int low = {emit(code, OP_RANDOM, half.operand, 0, 0)};
    const Int wide = plus(code, arithmetic(code, OP_MULTIPLY, high, half), low);
    write_cell(code, number, arithmetic(code, OP_REMAINDER, wide, count).operand);
    end_block(code);
    return read_int(code, number, UNBOUNDED);
}

static Int random_place(Lowering *lowering, Int count) {
    Builder *code = lowering->code;
    return_if(code, equals_number(code, count, 0), constant(code, NO_MOVE));
    return random_number_below(lowering, count);
}

static Int is_legal_proposal(Lowering *lowering, Int move) {
    Builder *code = lowering->code;
    const uint32_t depth = block_depth(code);
    const Cell is_legal = int_cell(code, constant(code, 0));
    for (const MoveRule *rule = lowering->rules; rule < lowering->rules + lowering->rule_count; rule++) {
        if (!rule->is_offered)
            continue;
        begin_if(code, is_move_of(lowering, rule, move));
        if (rule->has_late_test)
            begin_if(code, meets_requirements(lowering, rule, move));
        const Int is_allowed = needs_judging(lowering, rule, LEGALITY_LEGAL)
                                   ? is_allowed_move(lowering, rule, LEGALITY_LEGAL, move)
                                   : constant(code, 1);
        write_cell(code, is_legal, is_allowed.operand);
        end_blocks_to(code, depth);
    }
    return read_int(code, is_legal, (Bounds){0, 1});
}

bool has_costly_test(const Lowering *lowering) {
    for (uint32_t i = 0; i < lowering->rule_count; i++)
        if (lowering->rules[i].has_late_test)
            return true;
    return weakest_legality(lowering, LEGALITY_LEGAL) != LEGALITY_CANDIDATE;
}

/* Picking a move by its number passes every group before it, so it is quick only among few groups. */
static bool has_few_groups(const Lowering *lowering) {
    for (const MoveRule *rule = lowering->rules; rule < lowering->rules + lowering->rule_count; rule++)
        if (rule->general && rule->general->parameter_count > given_count(rule->general) + 1)
            return false;
    return true;
}

/* The n-th legal move replaces the chosen one with a chance of 1 in n. */
static void consider(Lowering *lowering, Cell legal_count, Cell chosen, Int move) {
    Builder *code = lowering->code;
    add_to_cell(code, legal_count, constant(code, 1));
    const Int lot = random_number_below(lowering, read_int(code, legal_count, UNBOUNDED));
    write_cell(code, chosen, choose(code, lot, read_int(code, chosen, UNBOUNDED), move).operand);
}

/* Every legal move is as likely to be drawn and kept, and so the choice stays uniform. The rounds below 0
 * draw. With `goes_through_all` the same code then serves to try each move in turn. */
static Int draw_and_redraw(Lowering *lowering, Int takes_first, bool goes_through_all) {
    Builder *code = lowering->code;
    const Int zero = constant(code, 0);
    const Int count = call_generator(lowering, SINK_COUNT, LEGALITY_PROPOSED, zero);
    return_if(code, equals_number(code, count, 0), constant(code, NO_MOVE));
    const Cell legal_count = int_cell(code, zero);
    const Cell chosen = int_cell(code, constant(code, NO_MOVE));
    const Int first_round = choose(code, takes_first, zero, constant(code, -MOST_DRAWS));
    const Int round =
        begin_for(code, first_round, plus_number(code, goes_through_all ? count : zero, -1), KEEPS_STATE);
    const Int draws = less(code, round, zero);
    const Cell place = int_cell(code, round);
    begin_if(code, draws);
    write_cell(code, place, random_number_below(lowering, count).operand);
    end_block(code);

    const Int move = call_generator(lowering, SINK_PICK, LEGALITY_PROPOSED, read_int(code, place, UNBOUNDED));
    begin_if(code, is_legal_proposal(lowering, move));
    return_if(code, either(code, draws, takes_first), move);
    consider(lowering, legal_count, chosen, move);
    end_block(code);
    end_block(code);
    return read_int(code, chosen, UNBOUNDED);
}

/* Given 1, it takes the first legal move and draws no number; only with a costly test and few groups. */
static Int write_draw(Lowering *lowering, const void *subject) {
    Builder *code = lowering->code;
    (void)subject;
    if (!has_costly_test(lowering)) {
        /* Written out together, counting and picking share their groups. */
        const Int count = generate_moves(lowering, SINK_COUNT, LEGALITY_CANDIDATE, constant(code, 0));
        return generate_moves(lowering, SINK_PICK, LEGALITY_CANDIDATE, random_place(lowering, count));
    }
    if (has_few_groups(lowering))
        return draw_and_redraw(lowering, argument(0), true);
    draw_and_redraw(lowering, constant(code, 0), false);
    const Int count = call_generator(lowering, SINK_COUNT, LEGALITY_LEGAL, constant(code, 0));
    return call_generator(lowering, SINK_PICK, LEGALITY_LEGAL, random_place(lowering, count));
}

static Int call_draw(Lowering *lowering, bool takes_first) {
    const Request request = {.name = "draw_move", .side = lowering->view.me, .write = write_draw};
    return call_routine(lowering, &request, constant(lowering->code, takes_first));
}

Int draw_move(Lowering *lowering) {
    return call_draw(lowering, false);
}

Int can_draw_move(Lowering *lowering) {
    if (!has_costly_test(lowering) || !has_few_groups(lowering))
        return has_opening_move(lowering);
    return less(lowering->code, constant(lowering->code, NO_MOVE), call_draw(lowering, true));
}
