#include "compiler/lower/entries/entries.h"

#include "compiler/lower/claims.h"
#include "compiler/lower/effects.h"
#include "compiler/lower/entries/draw.h"
#include "compiler/lower/entries/evaluation.h"
#include "compiler/lower/entries/explain.h"
#include "compiler/lower/entries/goals.h"
#include "compiler/lower/entries/outcome.h"
#include "compiler/lower/entries/playout.h"
#include "compiler/lower/entries/reach.h"
#include "compiler/lower/expression.h"
#include "compiler/lower/generate.h"
#include "compiler/lower/routine.h"
#include "compiler/lower/rules.h"
#include "compiler/lower/statement.h"
#include "compiler/lower/storage.h"
#include "compiler/lower/turn.h"

static void return_if_finished(Lowering *lowering, int64_t result) {
    Builder *code = lowering->code;
    begin_if(code, negation(code, is_mid_turn(lowering)));
    return_if(code, target_outcome(lowering, STUCK_NO), constant(code, result));
    end_block(code);
}

/* The targets are tried for a side without moves so that the lack of one is reported. */
static Int find_moves_in_play(Lowering *lowering, SinkMode mode) {
    Builder *code = lowering->code;
    const Int count = call_generator(lowering, mode, LEGALITY_LEGAL, constant(code, 0));
    begin_if(code, equals_number(code, count, 0));
    target_outcome(lowering, STUCK_YES);
    end_block(code);
    return count;
}

static Int find_moves(Lowering *lowering, SinkMode mode) {
    return_if_finished(lowering, 0);
    return find_moves_in_play(lowering, mode);
}

static Int write_moves(Lowering *lowering) {
    return find_moves(lowering, SINK_LIST);
}

static Int write_count(Lowering *lowering) {
    return find_moves(lowering, SINK_COUNT);
}

static Int write_apply(Lowering *lowering) {
    apply_move(lowering, argument(0));
    return constant(lowering->code, 0);
}

static Int write_outcome(Lowering *lowering) {
    return full_outcome(lowering, argument(0));
}

static Int write_play(Lowering *lowering) {
    Builder *code = lowering->code;
    const Watch *watch = watch_targets(lowering);
    write_cell(code, watch->likely, likely_point(lowering, argument(0)).operand);
    apply_move(lowering, argument(0));
    return_if(code, is_mid_turn(lowering), constant(code, VERDICT_ONGOING));

    /* Where the sides move together, one with no units is passed over, so either may be next. */
    if (lowering->program->turn_order == TURNS_TOGETHER) {
        begin_if(code,
                 equals_number(code, load_int(lowering, lowering->program->mover_field), lowering->view.me));
        emit_return(code, full_outcome(lowering, constant(code, 0)));
        end_block(code);
    }
    lowering->view = view_of_side(lowering, other_side(lowering->view.me));
    return outcome_after_turn(lowering, watch);
}

static Int count_after_move(Lowering *lowering) {
    Builder *code = lowering->code;
    const Int zero = constant(code, 0);
    if (lowering->program->pending_field != NO_INDEX)
        return emit_call(code, lowering->program->entries[ENTRY_COUNT], zero, zero, KEEPS_STATE);
    const View outer = lowering->view;
    const Cell count = int_cell(code, zero);
    lowering->view = view_of_side(lowering, other_side(outer.me));
    begin_if(code, negation(code, target_outcome_after_turn(lowering)));
    write_cell(code, count, find_moves_in_play(lowering, SINK_COUNT).operand);
    end_block(code);
    lowering->view = outer;
    return read_int(code, count, UNBOUNDED);
}

static Int write_perft(Lowering *lowering) {
    Builder *code = lowering->code;
    const Cell total = int_cell(code, constant(code, 0));
    const Int place = begin_for(code, constant(code, 0), plus_number(code, argument(0), -1), KEEPS_STATE);
    begin_trial(code);
    apply_move(lowering, (Int){emit(code, OP_LISTED, place.operand, 0, 0)});
    add_to_cell(code, total, count_after_move(lowering));
    end_block(code);
    end_block(code);
    return read_int(code, total, UNBOUNDED);
}

static Int write_random_move(Lowering *lowering) {
    return_if_finished(lowering, NO_MOVE);
    return draw_move(lowering);
}

static Int write_settle(Lowering *lowering) {
    Builder *code = lowering->code;
    return_if(code, is_mid_turn(lowering), constant(code, 0));
    settle(lowering, lowering->view.me);
    clear_turn_record(lowering);
    return constant(code, 0);
}

/* Gives `value` to the `length` elements from `first`, which have `depth` indexes in common. */
static void initialise(Lowering *lowering, const Variable *variable, Value value, uint32_t depth,
                       int64_t first, int64_t length) {
    Builder *code = lowering->code;
    const int32_t field = lowering->layout.variables[variable->number];
    const Span span = variable->initial->span;
    if (value.tag != VALUE_LIST) {
        store_checked(lowering, field, constant(code, first), value, span);
        const Int element =
            begin_for(code, constant(code, first + 1), constant(code, first + length - 1), CHANGES_STATE);
        emit_store(code, field, element, value_operand(value));
        end_block(code);
        return;
    }

    const Domain *index = &lowering->program->fields[field].indexes[depth];
    const bool is_by_point = index->type == DOMAIN_POINT;
    const int64_t size = index->high - index->low + 1;
    const Int count = is_by_point ? count_of(code, all_points(code)) : constant(code, size);
    if (!is_always(code, count, value.list.count)) {
        complain(lowering, CODE_OUT_OF_RANGE, span, "`%s` needs a list of %ld values here, but this has %u",
                 variable->name, (long)bounds_of(code, count).low, value.list.count);
        return;
    }
    for (uint32_t i = 0; i < value.list.count; i++) {
        const int64_t place =
            is_by_point ? set_nth(lowering->program->board.points, i, lowering->program->board.words)
                        : (Point)i;
        initialise(lowering, variable, value.list.members[i], depth + 1, first + place * (length / size),
                   length / size);
    }
}

static Int write_blank(Lowering *lowering) {
    for (int32_t field = 0; field < (int32_t)lowering->program->field_count; field++)
        clear_field(lowering, field);
    for (uint32_t i = 0; i < lowering->game->variable_count; i++) {
        const Variable *variable = lowering->game->variables[i];
        const uint32_t length =
            lowering->program->fields[lowering->layout.variables[variable->number]].length;
        if (variable->initial)
            initialise(lowering, variable, lower_term(lowering, variable->initial), 0, 0, length);
    }
    return constant(lowering->code, 0);
}

static Int write_start(Lowering *lowering) {
    write_blank(lowering);
    for (int side = 0; side < SIDE_COUNT; side++) {
        lowering->view.me = side;
        lower_block(lowering, lowering->game->start);
    }
    clear_turn_record(lowering);
    lowering->view.me = 0;
    return write_settle(lowering);
}

static Int write_probes(Lowering *lowering) {
    Builder *code = lowering->code;
    const Terms *probes = &lowering->game->probes;
    for (uint32_t i = 0; lowering->has_probes && i < probes->count; i++) {
        begin_if(code, equals_number(code, argument(0), i));
        emit_return(code, lower_scalar(lowering, probes->items[i]));
        end_block(code);
    }
    return constant(code, 0);
}

typedef struct {
    const char *name;
    Int (*write)(Lowering *lowering);
    Entry entry;
    bool is_by_side; /* `write` runs once for each side that may be to move */
} EntryPlan;

static Int write_entry(Lowering *lowering, const void *subject) {
    Builder *code = lowering->code;
    const EntryPlan *plan = subject;
    if (!plan->is_by_side)
        return plan->write(lowering);
    begin_if(code, load_int(lowering, lowering->program->mover_field));
    lowering->view = view_of_side(lowering, 1);
    emit_return(code, plan->write(lowering));
    begin_else(code);
    lowering->view = view_of_side(lowering, 0);
    emit_return(code, plan->write(lowering));
    end_block(code);
    return constant(code, 0);
}

static void write_entries(Lowering *lowering, const EntryPlan *plans, size_t count) {
    for (const EntryPlan *plan = plans; plan < plans + count; plan++) {
        const Request request = {.name = plan->name, .side = NO_INDEX, .write = write_entry, .subject = plan};
        lowering->program->entries[plan->entry] = routine_index(lowering, &request);
    }
}

void write_playing_entries(Lowering *lowering) {
    /* The moves come first, since the rest have code only for the rules that those offer. */
    static const EntryPlan plans[] = {
        {"moves", write_moves, ENTRY_MOVES, true},
        {"count", write_count, ENTRY_COUNT, true},
        {"apply", write_apply, ENTRY_APPLY, true},
        {"outcome", write_outcome, ENTRY_OUTCOME, true},
        {"random_move", write_random_move, ENTRY_RANDOM_MOVE, true},
        {"playout", write_playout, ENTRY_PLAYOUT, false},
        {"playouts", write_playouts, ENTRY_PLAYOUTS, false},
        {"play", write_play, ENTRY_PLAY, true},
        {"perft", write_perft, ENTRY_PERFT, true},
        {"evaluate", write_evaluation, ENTRY_EVALUATE, true},
        {"moves_at", write_moves_at, ENTRY_MOVES_AT, true},
        {"pass", write_pass, ENTRY_PASS, true},
        {"goal_test", write_goal_test, ENTRY_GOAL_TEST, true},
        {"goal_tries", write_goal_tries, ENTRY_GOAL_TRIES, false},
        {"goal_matters", write_goal_matters, ENTRY_GOAL_MATTERS, false},
        {"goal_bind", write_goal_bind, ENTRY_GOAL_BIND, true},
        {"claim", write_claims, ENTRY_CLAIM, true},
        {"blank", write_blank, ENTRY_BLANK, false},
        {"start", write_start, ENTRY_START, false},
        {"settle", write_settle, ENTRY_SETTLE, true},
    };
    write_entries(lowering, plans, sizeof plans / sizeof *plans);
}

static Int write_nothing(Lowering *lowering) {
    return constant(lowering->code, 0);
}

void write_describing_entries(Lowering *lowering, bool is_only_checked) {
    const EntryPlan plans[] = {
        {"spell", write_spelling, ENTRY_SPELL, true},
        {"why", is_only_checked ? write_nothing : write_reasons, ENTRY_WHY, true},
        {"reach", is_only_checked ? write_nothing : write_reach, ENTRY_REACH, false},
        {"aims", write_aims, ENTRY_AIMS, false},
        {"probe", write_probes, ENTRY_PROBE, true},
    };
    write_entries(lowering, plans, sizeof plans / sizeof *plans);
}
