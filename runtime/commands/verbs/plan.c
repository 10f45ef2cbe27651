#include "runtime/commands/command.h"

#include <inttypes.h>

#include "runtime/commands/picture.h"
#include "runtime/formats/svg.h"
#include "runtime/game/notation.h"
#include "runtime/game/position.h"
#include "runtime/goals/strategic/strategy.h"

enum { USUAL_LIMIT = 10 };

typedef struct {
    Command *command;
    const State *state;
    Matcher matcher;
    StrategicChoice strategy;
    Text word;
} Report;

/* The name is valid until the report's `word` is next used. */
static const char *name_of(Report *report, Instance instance) {
    const Program *program = report->command->program;
    text_cut(&report->word, 0);
    signature_write(program, &instance_model(program, instance)->signature, instance.packed, &report->word);
    return text_string(&report->word);
}

static json_t *json_of_goal(Report *report, Instance instance) {
    text_cut(&report->word, 0);
    return instance_write_goal(&report->matcher, report->state, instance, &report->word)
               ? json_of_text(&report->word)
               : json_null();
}

static json_t *json_of_forecast(Report *report, const GoalLine *forecast) {
    json_t *names = json_array();
    for (uint32_t i = 0; i < forecast->count; i++)
        command_append(report->command, names, json_of_string(name_of(report, forecast->steps[i])));
    return names;
}

static void put_lists(Report *report) {
    Command *command = report->command;
    const StrategicChoice *strategy = &report->strategy;
    json_t *ranking = json_array();
    json_t *dropped = json_array();
    for (size_t i = 0; i < strategy->ranking.count; i++) {
        const RankedGoal *prospect = &strategy->ranking.prospects[i];
        const Instance instance = prospect->instance;
        json_t *goal = json_of_goal(report, instance);
        json_t *line = json_of_forecast(report, &prospect->forecast);
        const char *name = name_of(report, instance);
        command_append(command, ranking,
                       json_pack("{ss so sI sI sI sI so so}", "model", name, "goal", goal, "value",
                                 (json_int_t)instance.value, "risk", (json_int_t)instance.risk, "gain",
                                 (json_int_t)instance.gain, "score", (json_int_t)prospect->score, "footprint",
                                 json_of_points(&command->program->board, instance.footprint), "line", line));
        if (i < strategy->dropped)
            command_append(command, dropped,
                           json_pack("{ss ss ss?}", "model", name, "reason",
                                     finding_name(strategy->verdicts[i].finding), "plan",
                                     strategy->verdicts[i].plan));
    }
    command_put(command, "ranking", ranking);
    command_put(command, "dropped", dropped);
    command_put(command, "depth", json_integer(strategy->ranking.depth));
    command_put(command, "matched", json_integer((json_int_t)strategy->ranking.matched));
}

static void write_ranking(Report *report) {
    Text *text = &report->command->text;
    const StrategicChoice *strategy = &report->strategy;
    const size_t limit = (size_t)option_number(&report->command->options, OPTION_LIMIT, USUAL_LIMIT);
    text_format(text, "\n%zu matched, and %zu ranked at depth %" PRIu32 "\n", strategy->ranking.matched,
                strategy->ranking.count, strategy->ranking.depth);
    if (strategy->ranking.count && limit)
        text_add(text, "  score  value  risk   gain  model\n");
    for (size_t i = 0; i < strategy->ranking.count && (i < limit || i <= strategy->dropped); i++) {
        const RankedGoal *prospect = &strategy->ranking.prospects[i];
        const Instance instance = prospect->instance;
        text_format(text, "%7" PRId64 "%7" PRId64 "%6" PRId64 "%7" PRId64 "  %s", prospect->score,
                    instance.value, instance.risk, instance.gain, name_of(report, instance));
        if (i < strategy->dropped)
            text_format(text, "  dropped: %s", finding_name(strategy->verdicts[i].finding));
        if (i < strategy->dropped && strategy->verdicts[i].plan)
            text_format(text, " (plan %s)", strategy->verdicts[i].plan);
        text_add(text, prospect == strategy->theme ? "  <- the theme\n" : "\n");
    }
}

static void write_theme(Report *report) {
    static const char *const meanings[] = {
        [FINDING_PROVED] = "is obtained against every reply",
        [FINDING_OBTAINED] = "is obtained against the replies that its hints name",
        [FINDING_SURVIVES] = "survives threats of low order, which does not prove it safe",
    };
    Text *text = &report->command->text;
    const RankedGoal *theme = report->strategy.theme;
    const Verdict verdict = report->strategy.verdicts[report->strategy.dropped];
    text_format(text, "theme: %s\n  ", name_of(report, theme->instance));
    if (instance_write_goal(&report->matcher, report->state, theme->instance, text))
        text_format(text, " %s, by %s%s\n", meanings[verdict.finding],
                    verdict.plan ? "the plan " : "lambda search", verdict.plan ? verdict.plan : "");
    else
        text_add(text, "unverified: the model has no goal to test\n");
    for (uint32_t i = 1; i < theme->forecast.count; i++)
        text_format(text, "  then %s: %s\n", report->command->program->sides[theme->forecast.steps[i].owner],
                    name_of(report, theme->forecast.steps[i]));
}

/* Draws the predicted position, with `*` on each point that changes and `-` on the rest of the footprint. */
static bool draw(Report *report, const State *predicted, const Word *footprint, bool is_brief, Error *error) {
    Command *command = report->command;
    const uint32_t words = command->program->board.words;
    Word *changed = matcher_allocate(&report->matcher, words, sizeof *changed);
    Label *labels = matcher_allocate(&report->matcher, set_count(footprint, words), sizeof *labels);
    if (!changed || !labels)
        return referee_take_fault(command->referee, error);
    states_add_changes(&report->matcher, report->state, predicted, changed);
    const RankedGoal *theme = report->strategy.theme;
    Diagram diagram = {.program = command->program,
                       .state = predicted,
                       .labels = labels,
                       .caption = theme ? name_of(report, theme->instance) : "no theme"};
    SET_FOR_EACH (point, footprint, words) {
        const bool is_changed = set_has(changed, point, words);
        labels[diagram.label_count++] =
            (Label){point, is_changed ? "*" : "-", is_changed ? TINT_MAIN : TINT_FRIEND, true};
    }
    if (theme && !is_brief) {
        text_add(&command->text, "predicted: ");
        position_write(command->referee, predicted, &command->text);
        text_add_char(&command->text, '\n');
        picture_write(&diagram, screen_of(stdout), &command->text);
    }
    const char *path = option_text(&command->options, OPTION_SVG);
    return !path || svg_save(&diagram, path, error);
}

static bool put_answer(Report *report, Move move, Error *error) {
    Command *command = report->command;
    const Board *board = &command->program->board;
    const RankedGoal *theme = report->strategy.theme;
    const Verdict *verdict = &report->strategy.verdicts[report->strategy.dropped];
    const bool is_brief = option_is_given(&command->options, OPTION_EACH);
    const Word *footprint =
        theme ? theme->instance.footprint : matcher_allocate(&report->matcher, board->words, sizeof(Word));
    State *predicted = matcher_allocate(&report->matcher, 1, command->program->state_size);
    if (!footprint || !predicted)
        return referee_take_fault(command->referee, error);
    state_copy(command->program, predicted, report->state);
    if (theme)
        instance_predict(&report->matcher, report->state, theme->instance, predicted);

    command_put(command, "theme", theme ? json_of_string(name_of(report, theme->instance)) : json_null());
    command_put(command, "move", json_of_move(command->referee, report->state, move));
    command_put(command, "verified", theme ? json_string(finding_name(verdict->finding)) : json_null());
    command_put(command, "plan", theme && verdict->plan ? json_of_string(verdict->plan) : json_null());
    command_put(command, "footprint", json_of_points(board, footprint));
    command_put(command, "predicted", theme ? json_of_position(command->referee, predicted) : json_null());
    put_lists(report);
    command_put(command, "nodes", json_integer((json_int_t)command->budget.nodes));

    notation_write(command->referee, report->state, move, &command->text);
    text_add_char(&command->text, '\n');
    if (theme)
        write_theme(report);
    else
        text_add(&command->text, "no theme: the move is an ordinary search's\n");
    const bool is_drawn = draw(report, predicted, footprint, is_brief, error);
    if (!is_brief)
        write_ranking(report);
    char work[32];
    snprintf(work, sizeof work, "%" PRIu64 " nodes", command->budget.nodes);
    command_put_effort(command, work);
    return is_drawn;
}

static bool plan(Report *report, Error *error) {
    Command *command = report->command;
    const int64_t depth = option_number(&command->options, OPTION_DEPTH, USUAL_DEPTH);
    if (depth < 1 || depth > DEEPEST_STRATEGY)
        return error_set(error, ERROR_USAGE, "--depth: a strategic search looks 1 to %d goals ahead",
                         DEEPEST_STRATEGY);
    if (referee_outcome(command->referee, line_state(command->line), DRAWS_APPLIED).result != RESULT_ONGOING)
        return error_set(error, ERROR_INPUT, "the game is over");
    const StrategyRequest request = {(uint32_t)depth,
                                     (size_t)option_number(&command->options, OPTION_WIDTH, USUAL_WIDTH),
                                     (uint64_t)option_number(&command->options, OPTION_EFFORT, USUAL_EFFORT)};
    if (!strategy_suits(command->program, error) ||
        !matcher_open(&report->matcher, command->referee, line_state(command->line), &command->budget,
                      error) ||
        !strategy_choose(&report->matcher, command->line, request, &report->strategy, error))
        return false;
    const bool is_cut_short = command->budget.stop != STOP_NONE;
    const Move move = report->strategy.theme ? report->strategy.verdicts[report->strategy.dropped].move
                                             : strategy_fall_back(command->line, &command->budget, error);
    report->state = line_state(command->line);
    return move != NO_MOVE && put_answer(report, move, error) &&
           (!is_cut_short || budget_error(&command->budget, error));
}

static bool run(Command *command, Error *error) {
    Report report = {.command = command};
    const bool is_done = plan(&report, error);
    matcher_close(&report.matcher);
    text_free(&report.word);
    return is_done;
}

const Verb verb_plan = {
    .name = "plan",
    .summary = "choose a theme and its move by a search over goals",
    .needs = NEEDS_POSITION,
    .pace = PACE_VARIED,
    .options = OPTION_LIST(OPTION_DEPTH, OPTION_WIDTH, OPTION_EFFORT, OPTION_LIMIT, OPTION_SVG),
    .run = run,
};
