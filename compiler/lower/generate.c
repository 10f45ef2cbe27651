#include "compiler/lower/generate.h"

#include "compiler/lower/concurrent.h"
#include "compiler/lower/domain.h"
#include "compiler/lower/effects.h"
#include "compiler/lower/expression.h"
#include "compiler/lower/judge.h"
#include "compiler/lower/piece_lines.h"
#include "compiler/lower/pins.h"
#include "compiler/lower/routine.h"
#include "compiler/lower/rules.h"
#include "compiler/lower/statement.h"
#include "compiler/lower/storage.h"
#include "compiler/lower/survey.h"
#include "compiler/lower/value.h"

/* How far the search through a general rule's parameters has come. */
typedef struct {
    MoveRule *rule;
    uint32_t level;  /* the next parameter */
    uint32_t tested; /* statements of the prelude that have been run */
    Int move;
} Progress;

static bool needs_later_parameter(const Progress *progress, const Statement *statement) {
    const GeneralRule *rule = progress->rule->general;
    for (uint32_t i = progress->level; i < rule->parameter_count; i++)
        if (term_uses_local(statement->operands.items[0], rule->parameters[i].local))
            return true;
    return false;
}

/* A statement that can fault must wait for every argument, since a later domain may be empty. */
static bool is_ready(Lowering *lowering, const Progress *progress, const Statement *statement) {
    if (statement->tag == STATEMENT_WRITTEN || progress->level == progress->rule->general->parameter_count)
        return true;
    if (needs_later_parameter(progress, statement))
        return false;
    const Rehearsal rehearsal = begin_rehearsal(lowering);
    lower_term(lowering, statement->operands.items[0]);
    end_rehearsal(lowering);
    return is_faultless(lowering, rehearsal);
}

/* Runs each test as soon as its parameters are chosen, so that the last one can often stay a group.
 * Returns whether all have been run. */
static bool run_ready_tests(Lowering *lowering, Progress *progress) {
    const Block prelude = progress->rule->general->action.prelude;
    uint32_t end = prelude.count;
    while (end && prelude.items[end - 1]->tag != STATEMENT_REQUIRE)
        end--;
    while (progress->tested < end && is_ready(lowering, progress, prelude.items[progress->tested]))
        test_prelude_statement(lowering, prelude.items[progress->tested++]);
    return progress->tested == end;
}

static void offer_from(Lowering *lowering, Sink *sink, Progress progress);

static const RuleParameter *next_encoding(const Progress *progress) {
    return &progress->rule->encoding->parameters[progress->level - given_count(progress->rule->general)];
}

static void offer_with(Lowering *lowering, Sink *sink, Progress progress, Value member, Int argument) {
    const View outer = lowering->view;
    bind_value(lowering, progress.rule->general->parameters[progress.level].local, member);
    progress.move =
        plus(lowering->code, progress.move, packed_argument(lowering, next_encoding(&progress), argument));
    progress.level++;
    offer_from(lowering, sink, progress);
    lowering->view = outer;
}

static void offer_list_members(Lowering *lowering, Sink *sink, Progress progress, Value list) {
    Builder *code = lowering->code;
    const uint32_t depth = block_depth(code);
    const bool is_by_place = is_chosen_by_place(&progress.rule->general->parameters[progress.level]);
    for (uint32_t i = 0; i < list.list.count && lowering_may_go_on(lowering); i++) {
        const Value member = list.list.members[i];
        const Int is_new =
            is_by_place
                ? less(code, constant(code, i), list.list.length)
                : negation(code, is_in_domain(lowering, member, list_value(lowering, list.list.members, i)));
        if (!is_always(code, is_new, 1))
            begin_if(code, is_new);
        offer_with(lowering, sink, progress, member, is_by_place ? constant(code, i) : member.scalar);
        end_blocks_to(code, depth);
    }
}

static void offer_domain(Lowering *lowering, Sink *sink, Progress progress, bool is_last_test_run) {
    Builder *code = lowering->code;
    const GeneralRule *rule = progress.rule->general;
    Value domain = lower_term(lowering, rule->parameters[progress.level].domain);
    if (lowering->view.focus && domain.tag == VALUE_SET && progress.rule->encoding->parameter_count == 1)
        domain.set = intersect(code, domain.set, *lowering->view.focus);
    const bool is_group =
        progress.level + 1 == rule->parameter_count && (domain.tag == VALUE_SET || domain.tag == VALUE_RANGE);
    progress.rule->has_late_test |= is_group && !is_last_test_run;
    if (domain.tag == VALUE_LIST) {
        offer_list_members(lowering, sink, progress, domain);
    } else if (is_group && (is_last_test_run || sink->legality == LEGALITY_PROPOSED)) {
        const RuleParameter *encoding = next_encoding(&progress);
        const Int base = plus(code, progress.move, packed_argument(lowering, encoding, constant(code, 0)));
        offer_group(lowering, sink, progress.rule, base, INT64_C(1) << encoding->shift, domain);
    } else {
        const Int member = begin_loop(lowering, domain, KEEPS_STATE);
        offer_with(lowering, sink, progress, scalar_value(member), member);
    }
}

static void offer_from(Lowering *lowering, Sink *sink, Progress progress) {
    const uint32_t depth = block_depth(lowering->code);
    const bool is_last_test_run = run_ready_tests(lowering, &progress);
    if (progress.level == progress.rule->general->parameter_count)
        offer_move(lowering, sink, progress.rule, progress.move);
    else
        offer_domain(lowering, sink, progress, is_last_test_run);
    end_blocks_to(lowering->code, depth);
}

void offer_selected(Lowering *lowering, Sink *sink, Selection selection, Set origins) {
    const View outer = lowering->view;
    for (uint32_t i = 0; i < lowering->rule_count && lowering_may_go_on(lowering); i++) {
        MoveRule *rule = &lowering->rules[i];
        if (!rule->general) {
            offer_piece_moves(lowering, sink, rule, selection, origins);
        } else if (selects_rule(lowering, selection, rule->general)) {
            return_if_any(lowering, sink);
            bind_given(lowering, rule);
            offer_from(lowering, sink,
                       (Progress){rule, given_count(rule->general), 0, constant(lowering->code, i)});
        }
        lowering->view = outer;
    }
}

/* Two labels of `then a(p) or b(p)` may name lines of one rule, which give one move where they overlap.
 * Returns, by rule, where the pending labels before `last` lead from its piece. */
static const Set *ends_of_earlier_labels(Lowering *lowering, const Continuation *last) {
    Builder *code = lowering->code;
    const Int from = load_int(lowering, last->fields[0]);
    Set *ends = ARENA_ARRAY(lowering->arena, Set, lowering->rule_count);
    for (uint32_t rule = 0; rule < lowering->rule_count; rule++) {
        const Cell found = set_cell(code, no_points(code));
        for (uint32_t i = 0; &lowering->continuations[i] != last; i++) {
            const Continuation *earlier = &lowering->continuations[i];
            if (earlier->choice.tag != CHOICE_LABEL || lowering->rules[rule].line_count < 2)
                continue;
            const Int is_same_piece = equals(code, from, load_int(lowering, earlier->fields[0]));
            begin_if(code, both(code, is_same_piece, is_pending(lowering, i)));
            const Selection selection = {SELECT_CHOICE, earlier->choice};
            unite_into_cell(code, found, rule_ends(lowering, &lowering->rules[rule], selection, from));
            end_block(code);
        }
        ends[rule] = read_set(code, found);
    }
    return ends;
}

void offer_continuation(Lowering *lowering, Sink *sink, uint32_t continuation) {
    Builder *code = lowering->code;
    const Continuation *next = &lowering->continuations[continuation];
    const Set origins = next->choice.tag == CHOICE_LABEL ? single(code, load_int(lowering, next->fields[0]))
                                                         : all_points(code);
    if (next->choice.tag == CHOICE_LABEL && lowering->layout.step_count > 1 && sink->mode != SINK_ANY)
        sink->offered_ends = ends_of_earlier_labels(lowering, next);
    offer_selected(lowering, sink, (Selection){SELECT_CHOICE, next->choice}, origins);
    sink->offered_ends = NULL;
}

/* To a sink of their own the steps come as open groups. */
static void return_if_any_step(Lowering *lowering, Legality legality, uint32_t continuation) {
    Sink sink = open_sink(lowering, SINK_ANY, legality, constant(lowering->code, 0));
    offer_continuation(lowering, &sink, continuation);
    return_if_any(lowering, &sink);
}

static void offer_next_steps(Lowering *lowering, Sink *sink) {
    Builder *code = lowering->code;
    if (lowering->program->turn_order != TURNS_ALTERNATE)
        offer_unit_steps(lowering, sink);
    for (uint32_t i = 0; i < lowering->continuation_count; i++) {
        begin_if(code, is_pending(lowering, i));
        if (sink->mode == SINK_ANY)
            return_if_any_step(lowering, sink->legality, i);
        else
            offer_continuation(lowering, sink, i);
        end_block(code);
    }
}

static void offer_openings(Lowering *lowering, Sink *sink) {
    Builder *code = lowering->code;
    if (!has_compulsion(lowering)) {
        offer_selected(lowering, sink, (Selection){.tag = SELECT_OPENING}, all_points(code));
        return;
    }
    const Selection compulsory = {.tag = SELECT_COMPULSORY};
    begin_if(code, has_selected_move(lowering, compulsory, LEGALITY_LEGAL));
    offer_selected(lowering, sink, compulsory, all_points(code));
    begin_else(code);
    offer_selected(lowering, sink, (Selection){.tag = SELECT_OPTIONAL}, all_points(code));
    end_block(code);
}

Int generate_moves(Lowering *lowering, SinkMode mode, Legality legality, Int number) {
    Builder *code = lowering->code;
    Sink sink = open_sink(lowering, mode, legality, number);
    sink.has_doubts = legality == LEGALITY_ALLOWED && mode != SINK_PICK && lowering->game->forbids.count;
    if (sink.has_doubts)
        sink.doubtful = doubtful_pieces(lowering);
    if (lowering->program->turn_order != TURNS_ALTERNATE) {
        offer_next_steps(lowering, &sink);
    } else if (!lowering->continuation_count) {
        offer_openings(lowering, &sink);
    } else {
        begin_if(code, is_mid_turn(lowering));
        offer_next_steps(lowering, &sink);
        begin_else(code);
        offer_openings(lowering, &sink);
        end_block(code);
    }
    return close_sink(lowering, &sink);
}

typedef struct {
    SinkMode mode;
    Legality legality;
    const Selection *selection; /* for SINK_ANY; NULL for the turn under way */
} Question;

static Int write_generator(Lowering *lowering, const void *subject) {
    const Question *question = subject;
    if (question->mode != SINK_ANY)
        return generate_moves(lowering, question->mode, question->legality, argument(0));
    Sink sink = open_sink(lowering, SINK_ANY, question->legality, argument(0));
    if (question->selection)
        offer_selected(lowering, &sink, *question->selection, all_points(lowering->code));
    else
        offer_next_steps(lowering, &sink);
    return close_sink(lowering, &sink);
}

static Int ask(Lowering *lowering, Question question, Int number, Span look_ahead) {
    static const char *const verbs[] = {"list", "count", "has", "pick"};
    question.legality = weakest_legality(lowering, question.legality);
    const char *which = question.mode != SINK_ANY ? "moves"
                        : question.selection      ? selection_name(lowering, *question.selection)
                                                  : "step";
    const Request request = {.name = arena_format(lowering->arena, "%s_%s_%s", verbs[question.mode],
                                                  legality_name(question.legality), which),
                             .side = lowering->view.me,
                             .write = write_generator,
                             .subject = &question,
                             .look_ahead = look_ahead};
    return question.mode == SINK_ANY ? call_condition(lowering, &request, number)
                                     : call_routine(lowering, &request, number);
}

static Int ask_any(Lowering *lowering, const Selection *selection, Legality legality, Span look_ahead) {
    return ask(lowering, (Question){SINK_ANY, legality, selection}, constant(lowering->code, 0), look_ahead);
}

Int call_generator(Lowering *lowering, SinkMode mode, Legality legality, Int number) {
    return ask(lowering, (Question){mode, legality, NULL}, number, (Span){0});
}

Int has_selected_move(Lowering *lowering, Selection selection, Legality legality) {
    return ask_any(lowering, &selection, legality, (Span){0});
}

Int has_next_step(Lowering *lowering, Legality legality) {
    return ask_any(lowering, NULL, legality, (Span){0});
}

static Int can_begin_turn(Lowering *lowering, Legality legality, Span look_ahead) {
    const Selection opening = {.tag = SELECT_OPENING};
    return ask_any(lowering, lowering->program->turn_order == TURNS_ALTERNATE ? &opening : NULL, legality,
                   look_ahead);
}

Int has_opening_move(Lowering *lowering) {
    return can_begin_turn(lowering, LEGALITY_LEGAL, (Span){0});
}

static Int has_move_ahead(Lowering *lowering, const Choice *choice, Span span) {
    if (!choice)
        return can_begin_turn(lowering, LEGALITY_ALLOWED, span);
    return ask_any(lowering, &(Selection){SELECT_CHOICE, *choice}, LEGALITY_ALLOWED, span);
}

/* A look-ahead begins a new turn, unless the side to move asks in the course of its own. The new turn must
 * see neither what the last one touched, nor a concurrent turn's choices and the writes of its `resolve`. */
static Int has_move_afresh(Lowering *lowering, const Choice *choice, Span span) {
    Builder *code = lowering->code;
    const View *view = &lowering->view;
    const bool is_concurrent = lowering->program->turn_order != TURNS_ALTERNATE;
    if (!view->is_turn_over && !is_concurrent && (view->me == view->mover || !has_turn_record(lowering)))
        return has_move_ahead(lowering, choice, span);

    const Cell has_move = int_cell(code, constant(code, 0));
    begin_trial(code);
    clear_turn_record(lowering);
    if (is_concurrent)
        restore_read_state(lowering);
    if (!view->is_turn_over)
        clear_continuation(lowering);
    write_cell(code, has_move, has_move_ahead(lowering, choice, span).operand);
    end_block(code);
    return read_int(code, has_move, (Bounds){0, 1});
}

Int look_ahead(Lowering *lowering, const Choice *choice, Span span) {
    Builder *code = lowering->code;
    if (choice && lowering->program->turn_order != TURNS_ALTERNATE && lowering->game->forbids.count) {
        complain(lowering, CODE_UNTRIED_STEP, span,
                 "a game of concurrent turns cannot have both `can` and `forbid`")
            ->help =
            "a `forbid` judges all of a side's choices together, so apply the piece's relation instead";
        return constant(code, 0);
    }

    /* The function that is called knows nothing of the guards here, so its faults would count. */
    const Int is_needed = faults_count(lowering);
    if (operand_is_constant(is_needed.operand))
        return has_move_afresh(lowering, choice, span);
    const Cell has_move = int_cell(code, constant(code, 0));
    begin_if(code, is_needed);
    write_cell(code, has_move, has_move_afresh(lowering, choice, span).operand);
    end_block(code);
    return read_int(code, has_move, (Bounds){0, 1});
}
