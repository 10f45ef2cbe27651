#include "compiler/lower/sink.h"

#include "compiler/lower/domain.h"
#include "compiler/lower/judge.h"

Sink open_sink(Lowering *lowering, SinkMode mode, Legality legality, Int number) {
    Builder *code = lowering->code;
    return (Sink){.mode = mode,
                  .legality = legality,
                  .depth = block_depth(code),
                  .counter = int_cell(code, mode == SINK_PICK ? number : constant(code, 0))};
}

static Int member_move(Builder *code, Int base, Int stride, Int member) {
    return plus(code, base, arithmetic(code, OP_MULTIPLY, member, stride));
}

Int close_sink(Lowering *lowering, const Sink *sink) {
    Builder *code = lowering->code;
    if (sink->mode != SINK_PICK)
        return read_int(code, sink->counter, (Bounds){0, INT64_MAX});
    if (!sink->has_group)
        return constant(code, NO_MOVE);
    return member_move(code, sink->base, sink->stride, nth_member(code, sink->ends, sink->place));
}

/* Passes `size` moves, and returns the wanted one's place among them. Once the wanted move has been
 * passed the place is negative, and so below no size when read as unsigned. */
static Int pass_moves(Builder *code, const Sink *sink, Int size) {
    const Int place = read_int(code, sink->counter, UNBOUNDED);
    write_cell(code, sink->counter, arithmetic(code, OP_SUBTRACT, place, size).operand);
    return place;
}

static void pick_without_branch(Builder *code, Sink *sink, Int base, Int stride, Set ends) {
    const Int size = count_of(code, ends);
    const Int place = pass_moves(code, sink, size);
    const Int is_here = sink->has_group ? arithmetic(code, OP_BELOW, place, size) : constant(code, 1);
    sink->has_group = true;
    sink->ends = choose_set(code, is_here, ends, sink->ends);
    sink->base = choose(code, is_here, base, sink->base);
    sink->stride = choose(code, is_here, stride, sink->stride);
    sink->place = choose(code, is_here, place, sink->place);
}

static void pick(Lowering *lowering, Sink *sink, Int base, Int stride, Value members) {
    Builder *code = lowering->code;
    if (members.tag == VALUE_SET && block_depth(code) == sink->depth) {
        pick_without_branch(code, sink, base, stride, members.set);
        return;
    }
    const Int size = domain_size(lowering, members);
    const Int place = pass_moves(code, sink, size);
    begin_if(code, arithmetic(code, OP_BELOW, place, size));
    const Int member = members.tag == VALUE_SET ? nth_member(code, members.set, place)
                                                : plus(code, members.range.low, place);
    emit_return(code, member_move(code, base, stride, member));
    end_block(code);
}

static void accept_group(Lowering *lowering, Sink *sink, Int base, Int stride, Value members) {
    Builder *code = lowering->code;
    if (sink->mode == SINK_PICK) {
        pick(lowering, sink, base, stride, members);
    } else if (sink->mode == SINK_ANY) {
        return_if(code,
                  members.tag == VALUE_SET ? has_any(code, members.set)
                                           : less(code, constant(code, 0), domain_size(lowering, members)),
                  constant(code, 1));
    } else {
        add_to_cell(code, sink->counter, domain_size(lowering, members));
    }
}

static bool is_judged(const Lowering *lowering, const Sink *sink, const MoveRule *rule) {
    return sink->legality > LEGALITY_CANDIDATE && needs_judging(lowering, rule, sink->legality);
}

void offer_move(Lowering *lowering, Sink *sink, MoveRule *rule, Int move) {
    Builder *code = lowering->code;
    const uint32_t depth = block_depth(code);
    if (is_unreachable(code))
        return;
    rule->is_offered = true;
    if (is_judged(lowering, sink, rule))
        begin_if(code, is_allowed_move(lowering, rule, sink->legality, move));
    if (sink->mode == SINK_LIST)
        emit(code, OP_EMIT, move.operand, 0, 0);
    const Int zero = constant(code, 0);
    accept_group(lowering, sink, move, zero, (Value){.tag = VALUE_RANGE, .range = {zero, zero}});
    end_blocks_to(code, depth);
}

void offer_group(Lowering *lowering, Sink *sink, MoveRule *rule, Int base, int64_t stride, Value members) {
    Builder *code = lowering->code;
    const uint32_t depth = block_depth(code);
    const Int step = constant(code, stride);
    if (is_unreachable(code) || is_exhausted_domain(lowering, members))
        return;
    rule->is_offered = true;
    if (is_judged(lowering, sink, rule) || (sink->mode == SINK_LIST && members.tag != VALUE_SET)) {
        offer_move(lowering, sink, rule,
                   member_move(code, base, step, begin_loop(lowering, members, KEEPS_STATE)));
        end_blocks_to(code, depth);
        return;
    }
    if (sink->mode == SINK_LIST)
        emit(code, OP_EMIT_GROUP, members.set.operand, base.operand, step.operand);
    accept_group(lowering, sink, base, step, members);
}
