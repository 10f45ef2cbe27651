#include "compiler/lower/sink.h"

#include "compiler/lower/domain.h"
#include "compiler/lower/judge.h"
#include "compiler/lower/rules.h"

Sink open_sink(Lowering *lowering, SinkMode mode, Legality legality, Int number) {
    Builder *code = lowering->code;
    return (Sink){.mode = mode,
                  .legality = legality,
                  .depth = block_depth(code),
                  .counter = int_cell(code, mode == SINK_PICK ? number : constant(code, 0)),
                  .offerings = ARENA_ARRAY(lowering->arena, Offering, lowering->rule_count)};
}

Sink open_fused_sink(Lowering *lowering, SinkMode mode, Int number) {
    Sink sink = open_sink(lowering, mode, LEGALITY_CANDIDATE, number);
    sink.is_fused = true;
    sink.found = int_cell(lowering->code, constant(lowering->code, NO_MOVE));
    return sink;
}

static Int member_move(Builder *code, Int base, Int stride, Int member) {
    return plus(code, base, arithmetic(code, OP_MULTIPLY, member, stride));
}

static Int found_or(Lowering *lowering, const Sink *sink, Int otherwise) {
    Builder *code = lowering->code;
    bool may_be_found = false;
    for (uint32_t i = 0; i < lowering->rule_count; i++)
        may_be_found |= sink->offerings[i] > OFFERED_OPENLY;
    if (!may_be_found)
        return otherwise;
    const Int found = read_int(code, sink->found, UNBOUNDED);
    return choose(code, equals_number(code, found, NO_MOVE), otherwise, found);
}

/* Each argument is read only where the move is of its rule, and so came from an open group. */
static void tell_arguments(Lowering *lowering, const Sink *sink, Int move, Int member) {
    Builder *code = lowering->code;
    const Bounds points = {0, (int64_t)lowering->program->board.slots - 1};
    member = with_bounds(code, member, points);
    for (uint32_t i = 0; i < lowering->rule_count; i++) {
        const Rule *encoding = lowering->rules[i].encoding;
        if (sink->offerings[i] != OFFERED_OPENLY)
            continue;
        if (lowering->rules[i].general) {
            know_argument(lowering, move, &encoding->parameters[encoding->parameter_count - 1], member);
            continue;
        }
        const Int from = with_bounds(code, arithmetic(code, OP_SUBTRACT, member, sink->distance), points);
        know_argument(lowering, move, &encoding->parameters[PARAMETER_FROM], from);
        know_argument(lowering, move, &encoding->parameters[PARAMETER_TO], member);
    }
}

Int close_sink(Lowering *lowering, const Sink *sink) {
    Builder *code = lowering->code;
    if (sink->mode == SINK_ANY) {
        const Int was_found =
            sink->is_fused ? read_int(code, sink->counter, (Bounds){0, 1}) : constant(code, 0);
        return sink->has_group ? either(code, was_found, has_any(code, sink->ends)) : was_found;
    }
    if (sink->mode != SINK_PICK)
        return read_int(code, sink->counter, (Bounds){0, INT64_MAX});
    if (!sink->has_group)
        return sink->is_fused ? read_int(code, sink->found, UNBOUNDED) : constant(code, NO_MOVE);
    const Int member = nth_member(code, sink->ends, sink->place);
    const Int grouped = member_move(code, sink->base, sink->stride, member);
    if (!sink->is_fused)
        return grouped;
    const Int move = found_or(lowering, sink, grouped);
    know_argument(lowering, move, NULL, rule_of_move(lowering, found_or(lowering, sink, sink->base)));
    tell_arguments(lowering, sink, move, member);
    return move;
}

/* Passes `size` moves, and returns the wanted one's place among them. Once the wanted move has been
 * passed the place is negative, and so below no size when read as unsigned. */
static Int pass_moves(Builder *code, const Sink *sink, Int size) {
    const Int place = read_int(code, sink->counter, UNBOUNDED);
    write_cell(code, sink->counter, arithmetic(code, OP_SUBTRACT, place, size).operand);
    return place;
}

/* An open group of a piece's rule is one direction, whose distance its base holds. */
static int64_t distance_of(const Lowering *lowering, const MoveRule *rule, Int base) {
    if (rule->general)
        return 0;
    const int64_t stride = INT64_C(1) << rule->encoding->parameters[PARAMETER_FROM].shift;
    return (rule_index(lowering, rule) - bounds_of(lowering->code, base).low) / stride;
}

static void pick_without_branch(Lowering *lowering, Sink *sink, const MoveRule *rule, Int base, Int stride,
                                Set ends) {
    Builder *code = lowering->code;
    const Int size = count_of(code, ends);
    const Int place = pass_moves(code, sink, size);
    const Int is_here = sink->has_group ? arithmetic(code, OP_BELOW, place, size) : constant(code, 1);
    sink->has_group = true;
    sink->ends = choose_set(code, is_here, ends, sink->ends);
    sink->base = choose(code, is_here, base, sink->base);
    sink->stride = choose(code, is_here, stride, sink->stride);
    sink->place = choose(code, is_here, place, sink->place);
    sink->distance = choose(code, is_here, constant(code, distance_of(lowering, rule, base)), sink->distance);
}

static Offering offering_of(const Lowering *lowering, const Sink *sink, Value members) {
    if (is_in_loop(lowering->code, sink->depth))
        return OFFERED_IN_LOOP;
    return members.tag == VALUE_SET && block_depth(lowering->code) == sink->depth ? OFFERED_OPENLY
                                                                                  : OFFERED_IN_BLOCK;
}

static void pick(Lowering *lowering, Sink *sink, const MoveRule *rule, Int base, Int stride, Value members) {
    Builder *code = lowering->code;
    if (offering_of(lowering, sink, members) == OFFERED_OPENLY) {
        pick_without_branch(lowering, sink, rule, base, stride, members.set);
        return;
    }
    const Int size = domain_size(lowering, members);
    const Int place = pass_moves(code, sink, size);
    begin_if(code, arithmetic(code, OP_BELOW, place, size));
    const Int member = members.tag == VALUE_SET ? nth_member(code, members.set, place)
                                                : plus(code, members.range.low, place);
    const Int move = member_move(code, base, stride, member);
    if (sink->is_fused)
        write_cell(code, sink->found, move.operand);
    else
        emit_return(code, move);
    end_block(code);
}

/* Open groups are united and tested once, since a branch for each would often be mispredicted. */
static void note_any(Lowering *lowering, Sink *sink, Value members) {
    Builder *code = lowering->code;
    if (offering_of(lowering, sink, members) == OFFERED_OPENLY) {
        sink->ends = sink->has_group ? unite(code, sink->ends, members.set) : members.set;
        sink->has_group = true;
        return;
    }
    begin_if(code, members.tag == VALUE_SET ? has_any(code, members.set)
                                            : less(code, constant(code, 0), domain_size(lowering, members)));
    if (sink->is_fused)
        write_cell(code, sink->counter, constant(code, 1).operand);
    else
        emit_return(code, constant(code, 1));
    end_block(code);
}

void return_if_any(Lowering *lowering, Sink *sink) {
    Builder *code = lowering->code;
    if (sink->mode != SINK_ANY || sink->is_fused || !sink->has_group || block_depth(code) != sink->depth)
        return;
    return_if(code, has_any(code, sink->ends), constant(code, 1));
    sink->has_group = false;
}

static void accept_group(Lowering *lowering, Sink *sink, const MoveRule *rule, Int base, Int stride,
                         Value members) {
    Builder *code = lowering->code;
    Offering *offering = &sink->offerings[rule_index(lowering, rule)];
    if (*offering < offering_of(lowering, sink, members))
        *offering = offering_of(lowering, sink, members);
    if (sink->mode == SINK_PICK) {
        pick(lowering, sink, rule, base, stride, members);
    } else if (sink->mode == SINK_ANY) {
        note_any(lowering, sink, members);
    } else {
        add_to_cell(code, sink->counter, domain_size(lowering, members));
    }
}

bool is_judged(const Lowering *lowering, const Sink *sink, const MoveRule *rule) {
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
    accept_group(lowering, sink, rule, move, zero, (Value){.tag = VALUE_RANGE, .range = {zero, zero}});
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
    accept_group(lowering, sink, rule, base, step, members);
}
