#include "runtime/commands/agents.h"

#include <inttypes.h>
#include <stdlib.h>

#include "runtime/base/file.h"
#include "runtime/commands/playback.h"
#include "runtime/formats/record_file.h"
#include "runtime/goals/strategic/learned_source.h"

enum { USUAL_RADIUS = 2, USUAL_HORIZON = 20, USUAL_LENGTH = 1000, HELD_OUT_STRIDE = 3, RANDOM_OPENING = 2 };
static const char BANNER[] = "# Modeling rules that `abg learn` made";
static const double USUAL_SECONDS = 0.01; /* for each move of self-play */

typedef struct {
    Command *command;
    Budget *budget;
    GoalAttempts *attempts; /* by model */
    Decisions decisions;
    size_t games, skipped;
    LearnedRule *rules; /* with room for MOST_RULES of each pattern */
    uint32_t rule_count;
    Valuation valuation;
} Lesson;

static AttemptTerms terms_of(const Options *options) {
    return (AttemptTerms){.radius = option_number(options, OPTION_RADIUS, USUAL_RADIUS),
                          .horizon = (size_t)option_number(options, OPTION_WITHIN, USUAL_HORIZON),
                          .length = (size_t)option_number(options, OPTION_AT, INT32_MAX)};
}

static bool study_line(Lesson *lesson, Error *error) {
    AttemptTerms terms = terms_of(&lesson->command->options);
    terms.is_held_out = ++lesson->games % HELD_OUT_STRIDE == 0;
    return attempts_gather(lesson->attempts, &lesson->decisions, lesson->command->line, terms, lesson->budget,
                           error);
}

/* One bad game in a collection should not cost the rest. */
static bool study_record(Lesson *lesson, const char *path, const Record *record, size_t number,
                         Error *error) {
    Command *command = lesson->command;
    const AttemptTerms terms = terms_of(&command->options);
    Progress progress;
    Error reason = {0};
    if (!playback_suits(command, command->program, record))
        error_set(&reason, ERROR_INPUT, "it has another board or other params, which -D can set");
    else if (playback_play(command->line, record, terms.length + terms.horizon, &progress, &reason))
        return study_line(lesson, error);
    else
        error_prefix(&reason, "line ");
    lesson->skipped++;
    text_format(&command->remarks, "%s: game %zu is left out: %s\n", path, number, reason.message);
    return true;
}

static bool study_file(Lesson *lesson, const char *path, Error *error) {
    Collection collection = {0};
    bool is_done = record_file_read(path, &collection, error);
    for (size_t i = 0; is_done && i < collection.count; i++)
        is_done = study_record(lesson, path, &collection.records[i], i + 1, error);
    collection_free(&collection);
    return is_done;
}

static bool play_game(Lesson *lesson, Agent *agent, Error *error) {
    Line *line = lesson->command->line;
    Referee *referee = line_referee(line);
    const size_t length = (size_t)option_number(&lesson->command->options, OPTION_AT, USUAL_LENGTH);
    Choice choice = {0};
    bool is_done = true;
    while (line_length(line))
        line_undo(line);
    while (is_done && line_length(line) < length &&
           referee_outcome(referee, line_state(line), DRAWS_APPLIED).result == RESULT_ONGOING) {
        if (line_length(line) < RANDOM_OPENING)
            is_done = line_play(line, referee_random_move(referee, line_state(line)), error);
        else
            is_done = agent_choose(agent, line, lesson->budget, &choice, error) &&
                      line_play(line, choice.line.moves[0], error) &&
                      (lesson->budget->stop == STOP_NONE || budget_error(lesson->budget, error));
    }
    choice_free(&choice);
    return is_done;
}

/* Here --time and --nodes are for each move, as in a match. */
static bool study_self_play(Lesson *lesson, int64_t games, Error *error) {
    Command *command = lesson->command;
    Arena arena = {0};
    Agent *agent = agents_open(agents_named(command), agents_setup(command, USUAL_SECONDS), &arena, error);
    lesson->budget->time_limit = 0;
    lesson->budget->node_limit = 0;
    bool is_done = agent != NULL;
    for (int64_t game = 0; is_done && game < games; game++)
        is_done = play_game(lesson, agent, error) && study_line(lesson, error);
    agent_close(agent);
    arena_free(&arena);
    return is_done;
}

static bool induce(Lesson *lesson, Error *error) {
    const Program *program = lesson->command->program;
    if (lesson->games < HELD_OUT_STRIDE)
        return error_set(error, ERROR_INPUT,
                         "learning takes at least %d games, so that one can be held out; it has %zu",
                         HELD_OUT_STRIDE, lesson->games);
    for (uint32_t i = 0; i < program->model_count; i++) {
        uint32_t count = 0;
        if (program->models[i].role == ROLE_PATTERN &&
            !induction_run(program, i, &lesson->attempts[i], lesson->rules + lesson->rule_count, &count))
            return error_out_of_memory(error);
        lesson->rule_count += count;
    }
    return valuation_fit(&lesson->valuation, program, &lesson->decisions, lesson->rules, lesson->rule_count,
                         lesson->budget, error);
}

static json_t *report_rule(const Lesson *lesson, const LearnedRule *rule) {
    Command *command = lesson->command;
    const ModelRule *pattern = &command->program->models[rule->pattern];
    Text tests = {0};
    Text formula = {0};
    learned_write_condition(pattern, &rule->condition, &tests);
    if (rule->is_kept)
        learned_write_value(command->program, &lesson->valuation, rule, &formula);
    if (pattern->goal != NO_INDEX)
        text_format(&command->text, "  %s: %zu of %zu, held out %zu of %zu%s\n", text_string(&tests),
                    rule->trained.successes, rule->trained.attempts, rule->held_out.successes,
                    rule->held_out.attempts, rule->is_kept ? "" : "; dropped");
    json_t *described = json_pack(
        "{ss so sI so sI s[II] s[II] sb}", "pattern", pattern->signature.name, "when", json_of_text(&tests),
        "value", (json_int_t)(rule->is_kept ? learned_base(&lesson->valuation, rule) : rule->value),
        "formula", rule->is_kept ? json_of_text(&formula) : json_null(), "risk", (json_int_t)rule->risk,
        "trained", (json_int_t)rule->trained.successes, (json_int_t)rule->trained.attempts, "held_out",
        (json_int_t)rule->held_out.successes, (json_int_t)rule->held_out.attempts, "kept", rule->is_kept);
    text_free(&tests);
    text_free(&formula);
    return described;
}

static void report_rules(const Lesson *lesson) {
    Command *command = lesson->command;
    json_t *rules = json_array();
    const LearnedRule *rule = lesson->rules;
    for (uint32_t i = 0; i < command->program->model_count; i++) {
        const ModelRule *pattern = &command->program->models[i];
        if (pattern->role == ROLE_PATTERN && pattern->goal != NO_INDEX)
            text_format(&command->text, "%s: %zu attempts\n", pattern->signature.name,
                        lesson->attempts[i].count);
        for (; rule < lesson->rules + lesson->rule_count && rule->pattern == i; rule++)
            command_append(command, rules, report_rule(lesson, rule));
    }
    command_put(command, "rules", rules);
}

static void report_values(const Lesson *lesson) {
    Command *command = lesson->command;
    const Valuation *valuation = &lesson->valuation;
    command_put(command, "terms", json_integer(valuation->term_count));
    command_put(command, "agreement",
                valuation->held_out
                    ? json_pack("{sI sf sf}", "positions", (json_int_t)valuation->held_out, "by_gain",
                                valuation->agreement, "at_random", valuation->blind_agreement)
                    : json_null());
    if (valuation->held_out)
        text_format(&command->text,
                    "values have %" PRIu32
                    " term%s; in %zu held-out positions a choice by gain agrees %.1f times as "
                    "well as one at random\n",
                    valuation->term_count, valuation->term_count == 1 ? "" : "s", valuation->held_out,
                    valuation->agreement / valuation->blind_agreement);
}

static bool write_rules(const Lesson *lesson, const char *path, Error *error) {
    Command *command = lesson->command;
    Text source = {0};
    size_t kept = 0;
    text_format(&source, "%s from %zu games, of which it held out %zu.\n%s", BANNER, lesson->games,
                lesson->games / HELD_OUT_STRIDE,
                command->program->board.dimensions == 2 ? "import grid\n" : "");
    for (const LearnedRule *rule = lesson->rules; rule < lesson->rules + lesson->rule_count; rule++) {
        if (rule->is_kept)
            learned_write_model(command->program, &lesson->valuation, rule, &source);
        kept += rule->is_kept;
    }
    const bool is_written = source.failed ? error_out_of_memory(error)
                                          : file_write(path, text_string(&source), source.length, error);
    text_free(&source);
    if (!is_written)
        return false;
    command_put(command, "file", json_of_string(path));
    command_put(command, "games", json_integer((json_int_t)lesson->games));
    command_put(command, "skipped", json_integer((json_int_t)lesson->skipped));
    report_rules(lesson);
    report_values(lesson);
    text_format(&command->text, "wrote %zu rule%s from %zu games to %s\n", kept, kept == 1 ? "" : "s",
                lesson->games, path);
    return true;
}

static bool check_call(const Command *command, Error *error) {
    if ((command->operand_count > 0) == option_is_given(&command->options, OPTION_GAMES))
        return error_set(error, ERROR_USAGE, "give either files of games, or --games N for self-play");
    if (command->program->turn_order == TURNS_TOGETHER)
        return error_set(error, ERROR_INPUT,
                         "goals need the sides to take turns, and here they move together");
    for (uint32_t i = 0; i < command->program->model_count; i++)
        if (command->program->models[i].role == ROLE_PATTERN)
            return true;
    return error_set(
        error, ERROR_INPUT,
        "there is nothing to learn about: declare a model with `features`; or, in the source of a game "
        "on a flat board, a goal of one or two points, or a move of one");
}

/* The file may be written again, but a source file that a person wrote is not to be lost. */
static bool may_replace(const char *path, Error *error) {
    enum { LONGEST_FILE = 1 << 22 };
    Text old = {0};
    Error missing;
    const bool is_there = file_is_same(path, path);
    const bool is_ours =
        !is_there || (file_read(path, LONGEST_FILE, &old, &missing) &&
                      (!old.length || strncmp(text_string(&old), BANNER, strlen(BANNER)) == 0));
    text_free(&old);
    return is_ours || error_set(error, ERROR_USAGE,
                                "%s exists and `abg learn` did not write it; choose another name", path);
}

static bool run(Command *command, Error *error) {
    const char *path = option_text(&command->options, OPTION_OUTPUT);
    if (!check_call(command, error) || !may_replace(path, error))
        return false;
    Lesson lesson = {.command = command,
                     .budget = &command->budget,
                     .attempts = calloc(command->program->model_count + 1, sizeof(GoalAttempts)),
                     .decisions = {.random = random_from_seed(0)},
                     .rules = calloc(command->program->model_count + 1, MOST_RULES * sizeof(LearnedRule))};
    bool is_done = lesson.attempts && lesson.rules;
    if (!is_done)
        error_out_of_memory(error);
    for (size_t i = 0; is_done && i < command->operand_count; i++)
        is_done = study_file(&lesson, command->operands[i], error);
    if (is_done && !command->operand_count)
        is_done = study_self_play(&lesson, option_number(&command->options, OPTION_GAMES, 0), error);
    is_done = is_done && induce(&lesson, error) && write_rules(&lesson, path, error);
    for (uint32_t i = 0; lesson.attempts && i < command->program->model_count; i++)
        attempts_free(&lesson.attempts[i]);
    free(lesson.attempts);
    free(lesson.rules);
    arena_free(&lesson.decisions.arena);
    return is_done;
}

const Verb verb_learn = {
    .name = "learn",
    .summary = "induce modeling rules from records of games, or from self-play",
    .operands = "[FILE...]",
    .most_operands = SIZE_MAX,
    .needs = NEEDS_GAME,
    .pace = PACE_VARIED,
    .options = OPTION_LIST(OPTION_RADIUS, OPTION_WITHIN, OPTION_AT, OPTION_GAMES, OPTION_AGENT),
    .required = OPTION_LIST(OPTION_OUTPUT),
    .run = run,
};
