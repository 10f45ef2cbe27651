#include "compiler/lower/draw.h"

#include "compiler/lower/generate.h"
#include "compiler/lower/judge.h"
#include "compiler/lower/routine.h"
#include "compiler/lower/rules.h"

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

bool has_costly_test(const Lowering *lowering) {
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
