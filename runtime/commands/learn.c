#include "runtime/commands/agents.h"

#include <stdlib.h>

#include "runtime/base/file.h"
#include "runtime/commands/playback.h"
#include "runtime/formats/record_file.h"
#include "runtime/goals/strategic/induction.h"

enum { USUAL_RADIUS = 2, USUAL_HORIZON = 20, USUAL_LENGTH = 1000, HELD_OUT_STRIDE = 3, RANDOM_OPENING = 2 };
static const char BANNER[] = "# Modeling rules that `abg learn` made";
static const double USUAL_SECONDS = 0.01; /* for each move of self-play */

typedef struct {
    Command *command;
    Budget *budget;
    GoalAttempts *attempts; /* by model */
    size_t games, skipped, kept;
    Text source;
    json_t *rules;
} Lesson;

static bool study_line(Lesson *lesson, Error *error) {
    const Options *options = &lesson->command->options;
    const AttemptTerms terms = {.radius = option_number(options, OPTION_RADIUS, USUAL_RADIUS),
                                .horizon = (size_t)option_number(options, OPTION_WITHIN, USUAL_HORIZON),
                                .is_held_out = ++lesson->games % HELD_OUT_STRIDE == 0};
    return attempts_gather(lesson->attempts, lesson->command->line, terms, lesson->budget, error);
}

/* One bad game in a collection should not cost the rest. */
static bool study_record(Lesson *lesson, const char *path, const Record *record, size_t number,
                         Error *error) {
    Command *command = lesson->command;
    Progress progress;
    Error reason = {0};
    if (!playback_suits(command, command->program, record))
        error_set(&reason, ERROR_INPUT, "it has another board or other params, which -D can set");
    else if (playback_play(command->line, record,
                           (size_t)option_number(&command->options, OPTION_AT, INT32_MAX), &progress,
                           &reason))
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

static void put_rule(Lesson *lesson, const ModelRule *pattern, const LearnedRule *rule) {
    Command *command = lesson->command;
    Text tests = {0};
    induction_write_tests(pattern, rule, &tests);
    command_append(command, lesson->rules,
                   json_pack("{ss so sI sI s[II] s[II] sb}", "pattern", pattern->signature.name, "when",
                             json_of_text(&tests), "value", (json_int_t)rule->value, "risk",
                             (json_int_t)rule->risk, "trained", (json_int_t)rule->trained.successes,
                             (json_int_t)rule->trained.attempts, "held_out",
                             (json_int_t)rule->held_out.successes, (json_int_t)rule->held_out.attempts,
                             "kept", rule->is_kept));
    text_format(&command->text, "  %s: %zu of %zu, held out %zu of %zu%s\n", text_string(&tests),
                rule->trained.successes, rule->trained.attempts, rule->held_out.successes,
                rule->held_out.attempts, rule->is_kept ? "" : "; dropped");
    text_free(&tests);
}

static bool induce(Lesson *lesson, uint32_t index) {
    const Program *program = lesson->command->program;
    const ModelRule *pattern = &program->models[index];
    LearnedRule rules[MOST_RULES];
    uint32_t count = 0;
    if (!induction_run(&lesson->attempts[index], pattern->feature_count, rules, &count))
        return false;
    text_format(&lesson->command->text, "%s: %zu attempts\n", pattern->signature.name,
                lesson->attempts[index].count);
    for (uint32_t i = 0; i < count; i++) {
        put_rule(lesson, pattern, &rules[i]);
        if (rules[i].is_kept)
            induction_write_model(program, pattern, &rules[i], i + 1, &lesson->source);
        lesson->kept += rules[i].is_kept;
    }
    return true;
}

static bool write_rules(Lesson *lesson, const char *path, Error *error) {
    Command *command = lesson->command;
    if (lesson->games < HELD_OUT_STRIDE)
        return error_set(error, ERROR_INPUT,
                         "learning takes at least %d games, so that one can be held out; it has %zu",
                         HELD_OUT_STRIDE, lesson->games);
    text_format(&lesson->source, "%s from %zu games, of which it held out %zu.\n%s", BANNER, lesson->games,
                lesson->games / HELD_OUT_STRIDE,
                command->program->board.dimensions == 2 ? "import grid\n" : "");
    for (uint32_t i = 0; i < command->program->model_count; i++)
        if (command->program->models[i].role == ROLE_PATTERN && !induce(lesson, i))
            return error_out_of_memory(error);
    if (lesson->source.failed)
        return error_out_of_memory(error);
    if (!file_write(path, text_string(&lesson->source), lesson->source.length, error))
        return false;
    command_put(command, "games", json_integer((json_int_t)lesson->games));
    command_put(command, "skipped", json_integer((json_int_t)lesson->skipped));
    command_put(command, "rules", json_incref(lesson->rules));
    text_format(&command->text, "wrote %zu rule%s from %zu games to %s\n", lesson->kept,
                lesson->kept == 1 ? "" : "s", lesson->games, path);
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
        "on a flat board, a goal of one or two points");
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
                     .rules = json_array()};
    bool is_done = (lesson.attempts && lesson.rules) || error_out_of_memory(error);
    for (size_t i = 0; is_done && i < command->operand_count; i++)
        is_done = study_file(&lesson, command->operands[i], error);
    if (is_done && !command->operand_count)
        is_done = study_self_play(&lesson, option_number(&command->options, OPTION_GAMES, 0), error);
    is_done = is_done && write_rules(&lesson, path, error);
    for (uint32_t i = 0; lesson.attempts && i < command->program->model_count; i++)
        attempts_free(&lesson.attempts[i]);
    free(lesson.attempts);
    json_decref(lesson.rules);
    text_free(&lesson.source);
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
