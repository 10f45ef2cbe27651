#include "runtime/commands/matches/portrait.h"

#include <inttypes.h>
#include <stdlib.h>

#include "runtime/commands/job.h"
#include "runtime/commands/matches/contest.h"

enum { RANDOM_GAMES = 1000, STRONG_GAMES = 50, MOST_VALUES = 1000 };

static const double USUAL_SECONDS = 0.01;
static const double USUAL_PATIENCE = 30; /* seconds */

/* The values that --vary gives to a param. */
typedef struct {
    const char *name;
    const char *values[MOST_VALUES];
    size_t count;
} Range;

/* Fifty games that never end would take ten minutes, which nobody has asked for unless an option says so. */
static double closing_time(const Command *command, const Match *match) {
    const Options *options = &command->options;
    const Entrant *entrant = &match->entrants[0];
    if (entrant->kind == &agent_random || entrant->setup.seconds != USUAL_SECONDS ||
        option_is_given(options, OPTION_GAMES) || option_is_given(options, OPTION_STARTS))
        return 0;
    return budget_seconds(&command->budget) + USUAL_PATIENCE;
}

/* Plays an agent against itself, and puts the figures under `key`. Fails on Ctrl-C too. */
static bool survey(Command *command, const char *key, const char *agent, uint64_t games, Error *error) {
    Arena arena = {0};
    Portrait portrait = {0};
    Match match;
    bool is_done = contest_prepare(command, (const char *const[]){agent, agent}, games, USUAL_SECONDS, &arena,
                                   &match, error) &&
                   portrait_begin(&portrait, command->line, error);
    if (is_done) {
        match.record = portrait_record;
        match.context = &portrait;
        match.closing_time = closing_time(command, &match);
        is_done = contest_run(command, &match, error);
    }
    if (is_done) {
        const AgentSetup *setup = &match.entrants[0].setup;
        text_format(&command->text, "%s play, %" PRIu64 " games", key, portrait.games);
        if (match.entrants[0].kind != &agent_random && setup->seconds > 0)
            text_format(&command->text, ": %s at %g s a move", agent, setup->seconds);
        else if (match.entrants[0].kind != &agent_random)
            text_format(&command->text, ": %s at %" PRIu64 " nodes a move", agent, setup->nodes);
        const bool is_stopped = command->budget.stop != STOP_NONE;
        if (portrait.games < match.games && !is_stopped)
            text_format(&command->text, " (as many as began in %g s; see --games)", USUAL_PATIENCE);
        text_add_char(&command->text, '\n');
        json_t *figures = portrait_report(&portrait, command);
        command_set(command, figures, "agent", json_of_string(agent));
        command_put(command, key, figures);
        is_done = portrait.games == match.games || !is_stopped || budget_error(&command->budget, error);
    }
    portrait_free(&portrait);
    arena_free(&arena);
    return is_done;
}

static bool survey_both(Command *command, Error *error) {
    return survey(command, "random", "random", RANDOM_GAMES, error) &&
           survey(command, "strong", agents_named(command), STRONG_GAMES, error);
}

static bool read_bounds(const char *text, long long *low, long long *high) {
    char *end = NULL;
    *low = strtoll(text, &end, 10);
    if (end == text || strncmp(end, "..", 2) != 0)
        return false;
    text = end + 2;
    *high = strtoll(text, &end, 10);
    return end != text && !*end && *low <= *high && *low >= INT32_MIN && *high <= INT32_MAX;
}

static bool add_value(Range *range, const char *value, Error *error) {
    if (range->count == MOST_VALUES)
        return error_set(error, ERROR_USAGE, "--vary takes at most %d values", MOST_VALUES);
    range->values[range->count++] = value;
    return value || error_out_of_memory(error);
}

static bool read_range(const char *text, Arena *arena, Range *range, Error *error) {
    size_t length = strcspn(text, "=");
    const char *rest = text + length + (text[length] == '=');
    long long low = 0;
    long long high = 0;
    const bool is_span = strstr(rest, "..") != NULL;
    if (!length || !*rest || (is_span && !read_bounds(rest, &low, &high)))
        return error_set(
            error, ERROR_USAGE,
            "--vary takes a rising range or a list, as in size=5..8 or swap=true,false, not `%.80s`", text);
    range->name = arena_string(arena, text, length);
    bool is_read = range->name || error_out_of_memory(error);
    for (; is_read && is_span && low <= high; low++)
        is_read = add_value(range, arena_format(arena, "%lld", low), error);
    for (; is_read && !is_span && *rest; rest += length + (rest[length] == ',')) {
        length = strcspn(rest, ",");
        is_read = add_value(range, arena_string(arena, rest, length), error);
    }
    return is_read;
}

/* Surveys the game with one more param set, as a command of its own whose answer joins the caller's. */
static bool survey_variant(Command *command, Setting setting, Arena *arena, json_t *rows, Error *error) {
    Command variant = *command;
    const size_t count = command->options.setting_count;
    variant.options.settings = ARENA_ARRAY(arena, Setting, count + 1);
    if (!variant.options.settings)
        return error_out_of_memory(error);
    memcpy(variant.options.settings, command->options.settings, count * sizeof setting);
    variant.options.settings[variant.options.setting_count++] = setting;
    variant.json = json_pack("{s:o}", "value", json_of_string(setting.value));
    variant.remarks = (Text){0};
    text_format(&variant.text, "%s%s = %s\n", json_array_size(rows) ? "\n" : "", setting.name, setting.value);
    Program *program = command->host->open(&variant, error);
    variant.program = program;
    const bool is_done = program && job_run_within(&variant, survey_both, error);
    if (!program) /* the warnings have been given once already */
        text_add(&command->remarks, text_string(&variant.remarks));
    text_free(&variant.remarks);
    command->text = variant.text;
    command->has_lost_memory = variant.has_lost_memory;
    command->has_left_thread = variant.has_left_thread;
    command_append(command, rows, variant.json);
    program_free(program);
    return is_done || error_prefix(error, "with %s=%s: ", setting.name, setting.value);
}

static bool check_variation(const Command *command, const Range *range, Error *error) {
    const Options *options = &command->options;
    if (command->host->program)
        return error_set(error, ERROR_USAGE,
                         "this game's params were fixed when it was built, so none can vary");
    if (option_is_given(options, OPTION_EACH) || option_is_given(options, OPTION_RECORD))
        return error_set(error, ERROR_USAGE, "--vary does not go with --each or --record");
    for (size_t i = 0; i < options->setting_count; i++)
        if (strcmp(options->settings[i].name, range->name) == 0)
            return error_set(error, ERROR_USAGE, "-D and --vary both set `%.80s`; give one", range->name);
    return true;
}

static bool survey_range(Command *command, const char *text, Error *error) {
    Arena arena = {0};
    Range range = {.name = ""};
    bool is_done = read_range(text, &arena, &range, error) && check_variation(command, &range, error);
    if (is_done) {
        json_t *rows = json_array();
        for (size_t i = 0; is_done && i < range.count; i++)
            is_done = survey_variant(command, (Setting){range.name, range.values[i]}, &arena, rows, error);
        command_put(command, "param", json_of_string(range.name));
        command_put(command, "values", rows);
    }
    arena_free(&arena);
    return is_done;
}

static bool run(Command *command, Error *error) {
    Arena arena = {0};
    Entrant entrant;
    const bool is_known = agents_read(agents_named(command), (AgentSetup){0}, &arena, &entrant, error);
    arena_free(&arena);
    const char *range = option_text(&command->options, OPTION_VARY);
    const bool is_done =
        is_known && (range ? survey_range(command, range, error) : survey_both(command, error));
    command_put(command, "seconds", json_real(budget_seconds(&command->budget)));
    return is_done;
}

const Verb verb_stats = {
    .name = "stats",
    .summary = "measure a game's balance in random and strong play, with --time or --nodes for each move",
    .needs = NEEDS_POSITION,
    .pace = PACE_VARIED,
    .options =
        OPTION_LIST(OPTION_AGENT, OPTION_GAMES, OPTION_VARY, OPTION_OPENING, OPTION_STARTS, OPTION_MAX_TURNS),
    .run = run,
};
