#include "runtime/commands/agents.h"

#include "runtime/base/spelling.h"
#include "runtime/search/agents/material.h"

#define AGENT(name) extern const AgentKind agent_##name;
#include "runtime/commands/agents.def"
#undef AGENT

static const AgentKind *const kinds[] = {
#define AGENT(name) &agent_##name,
#include "runtime/commands/agents.def"
#undef AGENT
    NULL,
};

static const char *const common_settings[] = {"time", "nodes", "memory", "threads", "seed", NULL};

const AgentKind *agents_kind(size_t index) {
    return kinds[index];
}

AgentSetup agents_setup(const Command *command, double seconds) {
    const Options *options = &command->options;
    return (AgentSetup){
        .game = command->game,
        .seed = (uint64_t)option_number(options, OPTION_SEED, 0),
        .threads = command_threads(command),
        .seconds = option_seconds(options, OPTION_TIME, option_is_given(options, OPTION_NODES) ? 0 : seconds),
        .nodes = (uint64_t)option_number(options, OPTION_NODES, 0),
        .memory = command->budget.memory_limit,
        .interrupted = command->budget.interrupted,
    };
}

static const AgentKind *find_kind(const char *name, Error *error) {
    Spelling spelling = {.written = name};
    for (size_t i = 0; kinds[i]; i++) {
        if (strcmp(kinds[i]->name, name) == 0)
            return kinds[i];
        spelling_offer(&spelling, kinds[i]->name);
    }
    error_set(error, ERROR_USAGE, "there is no agent `%.80s`; ", name);
    if (spelling.best) {
        error_append(error, "did you mean `%s`?", spelling.best);
        return NULL;
    }
    for (size_t i = 0; kinds[i]; i++) {
        error_append(error, "%s%s", i ? ", " : "there are ", kinds[i]->name);
        if (kinds[i]->argument)
            error_append(error, ":%s", kinds[i]->argument);
    }
    return NULL;
}

static bool is_listed(const char *const *names, const char *name) {
    while (names && *names && strcmp(*names, name) != 0)
        names++;
    return names && *names;
}

static bool refuse_setting(const AgentKind *kind, const char *name, Error *error) {
    error_set(error, ERROR_USAGE, "`%s` has no setting `%.80s`; it takes NAME=VALUE for ", kind->name, name);
    for (size_t i = 0; common_settings[i]; i++)
        error_append(error, "%s%s", i ? ", " : "", common_settings[i]);
    for (size_t i = 0; kind->settings && kind->settings[i]; i++)
        error_append(error, ", %s", kind->settings[i]);
    return false;
}

/* Ends the first part of `*rest` and returns it. `*rest` becomes what follows, or NULL. */
static char *take_part(char **rest) {
    char *part = *rest;
    char *end = part + strcspn(part, ":,");
    *rest = *end ? end + 1 : NULL;
    *end = '\0';
    return part;
}

static bool read_parts(const AgentKind *kind, char *rest, Setting *settings, AgentSetup *setup,
                       Error *error) {
    if (kind->argument && !rest)
        return error_set(error, ERROR_USAGE, "this agent is written `%s:%s`", kind->name, kind->argument);
    if (kind->argument)
        setup->argument = take_part(&rest);
    setup->settings = settings;
    while (rest) {
        char *name = take_part(&rest);
        char *sign = strchr(name, '=');
        if (sign)
            *sign = '\0';
        if (!sign || !(is_listed(common_settings, name) || is_listed(kind->settings, name)))
            return refuse_setting(kind, name, error);
        settings[setup->setting_count++] = (Setting){name, sign + 1};
    }
    return true;
}

static bool apply_common_settings(AgentSetup *setup, Error *error) {
    double seconds = 0;
    double nodes = 0;
    double megabytes = 0;
    double threads = setup->threads;
    double seed = -1;
    if (!agent_read_setting(setup, "time", 1e-6, 1e9, &seconds, error) ||
        !agent_read_setting(setup, "nodes", 1, 1e18, &nodes, error) ||
        !agent_read_setting(setup, "memory", 1, 1e9, &megabytes, error) ||
        !agent_read_setting(setup, "threads", 1, 4096, &threads, error) ||
        !agent_read_setting(setup, "seed", 0, 1e15, &seed, error))
        return false;
    if (seconds > 0 || nodes > 0) {
        setup->seconds = seconds;
        setup->nodes = (uint64_t)nodes;
    }
    if (megabytes > 0)
        setup->memory = (size_t)megabytes << 20;
    if (seed >= 0)
        setup->seed = (uint64_t)seed;
    setup->threads = (uint32_t)threads;
    return true;
}

bool agents_read(const char *text, AgentSetup usual, Arena *arena, Entrant *entrant, Error *error) {
    char *rest = arena_string(arena, text, strlen(text));
    Setting *settings = ARENA_ARRAY(arena, Setting, strlen(text) + 1);
    if (!rest || !settings)
        return error_out_of_memory(error);
    *entrant = (Entrant){find_kind(take_part(&rest), error), usual};
    return entrant->kind && read_parts(entrant->kind, rest, settings, &entrant->setup, error) &&
           apply_common_settings(&entrant->setup, error);
}

Agent *agents_open(const char *text, AgentSetup usual, Arena *arena, Error *error) {
    Entrant entrant = {0};
    if (!agents_read(text, usual, arena, &entrant, error))
        return NULL;
    return agent_open(entrant.kind, &entrant.setup, error);
}

const char *agents_named(const Command *command) {
    const char *name = option_text(&command->options, OPTION_AGENT);
    return name ? name : agents_usual(command->program);
}

const char *agents_usual(const Program *program) {
    const bool is_weighed = program->has_evaluation || material_is_graded(program);
    return is_weighed && program->turn_order != TURNS_TOGETHER ? "alphabeta" : "mcts";
}

/* Returns the length of the first agent in a list. */
static size_t measure_agent(const char *text) {
    size_t length = strcspn(text, ",");
    while (text[length] && text[length + 1 + strcspn(text + length + 1, ",:=")] == '=')
        length += 1 + strcspn(text + length + 1, ",");
    return length;
}

bool agents_split(const char *text, const char *names[SIDE_COUNT], Arena *arena, Error *error) {
    const size_t length = measure_agent(text);
    const char *second = text + length + strspn(text + length, ", ");
    if (!length || !*second || second[measure_agent(second)])
        return error_set(error, ERROR_USAGE, "--agents takes two agents, such as `mcts,random`, not `%.80s`",
                         text);
    names[0] = arena_string(arena, text, length);
    names[1] = second;
    return names[0] || error_out_of_memory(error);
}
