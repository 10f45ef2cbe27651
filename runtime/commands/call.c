#include "runtime/commands/call.h"

static void mark(const Option *options, bool accepted[OPTION_TOTAL]) {
    for (; options && *options != OPTION_END; options++)
        accepted[*options] = true;
}

void call_mark_options(const Host *host, const Verb *verb, bool accepted[OPTION_TOTAL]) {
    mark(OPTION_LIST(OPTION_JSON, OPTION_HELP), accepted);
    accepted[OPTION_DEFINE] = verb->needs >= NEEDS_SOURCE;
    accepted[OPTION_UNOPTIMISED] = accepted[OPTION_WITHOUT] = verb->needs >= NEEDS_PROGRAM && !host->program;
    if (verb->needs >= NEEDS_GAME)
        mark(
            OPTION_LIST(OPTION_ENGINE, OPTION_TIME, OPTION_NODES, OPTION_MEMORY, OPTION_THREADS, OPTION_SEED),
            accepted);
    if (verb->needs >= NEEDS_POSITION)
        mark(OPTION_LIST(OPTION_POSITION, OPTION_RECORD, OPTION_GAME, OPTION_AT, OPTION_MOVES, OPTION_TURN,
                         OPTION_EACH),
             accepted);
    mark(verb->options, accepted);
    mark(verb->required, accepted);
}

/* A spare operand is most often the value of an option whose name was left out. */
static bool refuse_operand(const Command *command, const char *operand, Error *error) {
    const char *equals = strchr(operand, '=');
    if (equals && equals > operand && !strpbrk(operand, " -"))
        return error_set(error, ERROR_USAGE, "`%.80s` is one argument too many; a param is set by `-D %.80s`",
                         operand, operand);
    if (!call_check_options(command, error))
        return false;
    return error_set(error, ERROR_USAGE, "`%.80s` is one argument too many; text with spaces needs quotes",
                     operand);
}

static bool take_operands(Command *command, Error *error) {
    const Verb *verb = command->verb;
    command->operands = command->options.operands;
    command->operand_count = command->options.operand_count;
    if (call_takes_game(command->host, verb)) {
        if (!command->operand_count)
            return error_set(error, ERROR_USAGE, "`%s` needs a game: a file, or a name from `%s list`",
                             verb->name, command->host->name);
        command->path = *command->operands++;
        command->operand_count--;
    }
    if (command->operand_count < verb->least_operands)
        return error_set(error, ERROR_USAGE, "`%s` needs %s", verb->name, verb->operands);
    return command->operand_count <= verb->most_operands ||
           refuse_operand(command, command->operands[verb->most_operands], error);
}

/* A slip such as `--svg mine.abg` would destroy a game's source. */
bool command_may_write(const char *path, Error *error) {
    const char *ending = strrchr(path, '.');
    if (ending && (strcmp(ending, ".abg") == 0 || strcmp(ending, ".abgc") == 0))
        return error_set(error, ERROR_USAGE, "%s names a game's file; choose another ending", path);
    return true;
}

static bool spare_sources(const Options *options, Error *error) {
    static const Option destinations[] = {OPTION_SVG, OPTION_SAVE};
    for (size_t i = 0; i < sizeof destinations / sizeof *destinations; i++) {
        const char *path = option_text(options, destinations[i]);
        if (path && !command_may_write(path, error))
            return false;
    }
    return true;
}

bool call_check_options(const Command *command, Error *error) {
    const Options *options = &command->options;
    for (const Option *option = command->verb->required; option && *option != OPTION_END; option++) {
        if (option_is_given(options, *option))
            continue;
        Text usage = {0};
        option_write_usage(*option, &usage);
        error_set(error, ERROR_USAGE, "`%s` needs %s", command->verb->name, text_string(&usage));
        text_free(&usage);
        return false;
    }
    bool accepted[OPTION_TOTAL] = {0};
    call_mark_options(command->host, command->verb, accepted);
    if (!accepted[OPTION_RECORD])
        return true;
    if (option_is_given(options, OPTION_POSITION) && option_is_given(options, OPTION_RECORD))
        return error_set(error, ERROR_USAGE, "--position and --record both say where to start; give one");
    if (option_is_given(options, OPTION_AT) && !option_is_given(options, OPTION_RECORD))
        return error_set(error, ERROR_USAGE, "--at counts the moves of a --record, and there is none");
    if (option_is_given(options, OPTION_EACH) &&
        (option_is_given(options, OPTION_SVG) || option_is_given(options, OPTION_SAVE)))
        return error_set(error, ERROR_USAGE,
                         "--svg and --save write one file, so they do not go with --each");
    if (option_is_given(options, OPTION_GAME) && !option_is_given(options, OPTION_RECORD))
        return error_set(error, ERROR_USAGE, "--game picks a game of a --record, and there is none");
    return spare_sources(options, error);
}

bool call_read(Command *command, int count, char *const *arguments, Error *error) {
    bool accepted[OPTION_TOTAL] = {0};
    call_mark_options(command->host, command->verb, accepted);
    return options_read(&command->options, command->verb->name, accepted, count, arguments, error) &&
           (option_is_given(&command->options, OPTION_HELP) ||
            (take_operands(command, error) && call_check_options(command, error)));
}

Budget call_budget(const Options *options) {
    const size_t memory = (size_t)option_number(options, OPTION_MEMORY, 0) << 20;
    return (Budget){
        .time_limit = option_seconds(options, OPTION_TIME, 0),
        .node_limit = (uint64_t)option_number(options, OPTION_NODES, 0),
        .memory_limit = memory ? memory : budget_safe_memory(),
    };
}
