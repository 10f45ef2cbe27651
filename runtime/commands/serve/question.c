#include "runtime/commands/serve/question.h"

#include "runtime/commands/call.h"
#include "runtime/commands/catalogue.h"
#include "runtime/commands/serve/description.h"
#include "runtime/commands/serve/views.h"
#include "runtime/commands/start.h"
#include "runtime/engine/engine.h"
#include "runtime/formats/move_list.h"

/* Both lists name what is allowed, so that a verb or an option that is added elsewhere stays out of reach. */
static const char *const VERBS[] = {"show",  "moves", "why",   "best",         "solve", "obtain",
                                    "avoid", "plan",  "zones", "trajectories", "stats"};
static const Option OPTIONS[] = {
    OPTION_TIME,     OPTION_NODES,  OPTION_SEED,    OPTION_DEPTH,   OPTION_METHOD, OPTION_ALL,
    OPTION_SHORTEST, OPTION_VIA,    OPTION_GOAL,    OPTION_ORDER,   OPTION_WIDTH,  OPTION_EFFORT,
    OPTION_AGENT,    OPTION_GAMES,  OPTION_PIECE,   OPTION_FROM,    OPTION_TO,     OPTION_LENGTH,
    OPTION_ATTACK,   OPTION_LIMIT,  OPTION_QUALITY, OPTION_HORIZON, OPTION_MAIN,   OPTION_OBSTACLES,
    OPTION_KIND,     OPTION_REGION, OPTION_BUNDLES, OPTION_DETOURS, OPTION_TURN};

const Verb *question_verb(const Host *host, const char *name) {
    static const Verb *const views[] = {&verb_view, &verb_reach, &verb_image};
    for (size_t i = 0; i < sizeof views / sizeof(const Verb *); i++)
        if (strcmp(views[i]->name, name) == 0)
            return views[i];
    for (size_t i = 0; i < sizeof VERBS / sizeof *VERBS; i++)
        if (strcmp(VERBS[i], name) == 0)
            return catalogue_find(host, name, &(Error){0});
    return NULL;
}

/* Returns the key and its value as an argument of the command line, or NULL with an error. */
static char *argument_of(Arena *arena, const char *key, const json_t *value, Error *error) {
    if (!*key || key[strspn(key, "abcdefghijklmnopqrstuvwxyz")] || json_is_array(value) ||
        json_is_object(value)) {
        error_set(error, ERROR_USAGE, "`%.80s` is no option with a string, a number or `true`", key);
        return NULL;
    }
    char *argument = json_is_string(value) ? arena_format(arena, "--%s=%s", key, json_string_value(value))
                     : json_is_integer(value)
                         ? arena_format(arena, "--%s=%lld", key, json_integer_value(value))
                     : json_is_real(value) ? arena_format(arena, "--%s=%g", key, json_real_value(value))
                                           : arena_format(arena, "--%s", key);
    if (!argument)
        error_out_of_memory(error);
    return argument;
}

static bool read_options(Command *command, json_t *body, Error *error) {
    Arena *arena = &command->options.arena;
    char **arguments = ARENA_ARRAY(arena, char *, json_object_size(body) + 1);
    if (!arguments)
        return error_out_of_memory(error);
    int count = 0;
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(body, key, value) {
        if (json_is_null(value) || json_is_false(value) || strcmp(key, "position") == 0 ||
            strcmp(key, "moves") == 0 || strcmp(key, "move") == 0)
            continue;
        arguments[count] = argument_of(arena, key, value, error);
        if (!arguments[count++])
            return false;
    }
    bool taken[OPTION_TOTAL] = {0};
    bool accepted[OPTION_TOTAL] = {0};
    call_mark_options(command->host, command->verb, taken);
    for (size_t i = 0; i < sizeof OPTIONS / sizeof *OPTIONS; i++)
        accepted[OPTIONS[i]] = taken[OPTIONS[i]];
    return options_read(&command->options, command->verb->name, accepted, count, arguments, error);
}

static bool check_line(const json_t *body, Error *error) {
    const json_t *position = json_object_get(body, "position");
    const json_t *moves = json_object_get(body, "moves");
    if (position && !json_is_null(position) && !json_is_string(position))
        return error_set(error, ERROR_USAGE, "`position` must be a string");
    bool are_strings = !moves || json_is_array(moves);
    for (size_t i = 0; i < json_array_size(moves); i++)
        are_strings &= json_is_string(json_array_get(moves, i));
    return are_strings || error_set(error, ERROR_USAGE, "`moves` must be a list of strings");
}

/* An agent's settings could ask for any number of threads, so only the names that the page was given count.
 */
static bool check_agent(const Command *command, const Command *server, Error *error) {
    const char *agent = option_text(&command->options, OPTION_AGENT);
    if (!agent)
        return true;
    json_t *play = description_of_play(server, command->program);
    const json_t *agents = json_object_get(play, "agents");
    bool is_offered = false;
    for (size_t i = 0; i < json_array_size(agents); i++)
        is_offered |= strcmp(json_string_value(json_array_get(agents, i)), agent) == 0;
    json_decref(play);
    return is_offered ||
           error_set(error, ERROR_USAGE, "the page offers no agent `%.80s`; give it to `serve` with --agent",
                     agent);
}

/* What follows a colon there is a certificate's path. */
static bool check_mapping(const Command *command, Error *error) {
    const char *via = option_text(&command->options, OPTION_VIA);
    return !via || !strchr(via, ':') ||
           error_set(error, ERROR_USAGE, "`via` takes only the names of mappings here, and no file");
}

static bool read_operand(Command *command, const json_t *body, Error *error) {
    const char *move = json_string_value(json_object_get(body, "move"));
    if (!command->verb->least_operands)
        return true;
    command->options.operands[0] = move;
    command->operands = command->options.operands;
    command->operand_count = 1;
    return move || error_set(error, ERROR_USAGE, "`%s` needs `move`, a string", command->verb->name);
}

bool question_read(Command *command, const Command *server, json_t *body, Error *error) {
    if (!check_line(body, error) || !read_options(command, body, error) ||
        !read_operand(command, body, error) || !check_agent(command, server, error) ||
        !check_mapping(command, error))
        return false;
    command->options.values[OPTION_JSON] = "";
    command->options.values[OPTION_THREADS] = option_text(&server->options, OPTION_THREADS);
    return call_check_options(command, error);
}

/* `view` shows as much of a line as is legal, which is how the page finds what an edit has spoilt. */
static bool play_line(Command *command, const json_t *body, Error *error) {
    if (!start_at_text(command->line, json_string_value(json_object_get(body, "position")), error))
        return false;
    const json_t *moves = json_object_get(body, "moves");
    for (size_t i = 0; i < json_array_size(moves); i++) {
        if (*command->budget.interrupted)
            return budget_error(&command->budget, error);
        if (move_list_follow(command->line, json_string_value(json_array_get(moves, i)), error))
            continue;
        if (command->verb != &verb_view)
            return error_prefix(error, "move %zu: ", i + 1);
        command_put(command, "refusal", json_of_string(error->message));
        break;
    }
    const char *turn = option_text(&command->options, OPTION_TURN);
    return !turn || start_give_turn(command->line, turn, error);
}

static bool run_verb(Command *command, Error *error) {
    budget_start(&command->budget);
    const bool is_done = command->verb->run(command, error);
    if (!referee_has_fault(command->referee))
        return is_done && engine_check(command->game, error);
    json_object_clear(command->json);
    text_cut(&command->text, 0);
    return line_take_fault(command->line, error);
}

bool question_answer(Command *command, const json_t *body, Error *error) {
    command->referee = referee_new(command->game, (uint64_t)option_number(&command->options, OPTION_SEED, 0));
    if (!command->referee)
        return error_out_of_memory(error);
    command->line = line_new(command->referee, error);
    const bool is_done = command->line && play_line(command, body, error) && run_verb(command, error);
    line_free(command->line);
    referee_free(command->referee);
    command->line = NULL;
    command->referee = NULL;
    return is_done;
}
