#include "runtime/commands/command.h"

#include <stdlib.h>

#include "runtime/commands/catalogue.h"
#include "runtime/commands/job.h"
#include "runtime/commands/output.h"
#include "runtime/commands/picture.h"
#include "runtime/commands/playback.h"

static const char *verb_name(const char *argument) {
    if (strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0)
        return "help";
    return strcmp(argument, "--version") == 0 ? "version" : argument;
}

static bool take_operands(Command *command, Error *error) {
    const Verb *verb = command->verb;
    command->operands = command->options.operands;
    command->operand_count = command->options.operand_count;
    if (catalogue_takes_game(command->host, verb)) {
        if (!command->operand_count)
            return error_set(error, ERROR_USAGE, "`%s` needs a game: a file, or a name from `%s list`",
                             verb->name, command->host->name);
        command->path = *command->operands++;
        command->operand_count--;
    }
    if (command->operand_count < verb->least_operands)
        return error_set(error, ERROR_USAGE, "`%s` needs %s", verb->name, verb->operands);
    if (command->operand_count > verb->most_operands)
        return error_set(error, ERROR_USAGE,
                         "`%.80s` is one argument too many; text with spaces needs quotes",
                         command->operands[verb->most_operands]);
    return true;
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

static bool check_options(const Command *command, Error *error) {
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
    if (command->verb->needs != NEEDS_POSITION)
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

static bool read_call(Command *command, int count, char **arguments, Error *error) {
    const Verb *verb = command->verb = catalogue_find(command->host, verb_name(arguments[0]), error);
    if (!verb)
        return false;
    bool accepted[OPTION_TOTAL] = {0};
    catalogue_mark_options(command->host, verb, accepted);
    if (options_read(&command->options, verb->name, accepted, count - 1, arguments + 1, error) &&
        (option_is_given(&command->options, OPTION_HELP) ||
         (take_operands(command, error) && check_options(command, error))))
        return true;
    Text usage = {0};
    help_write_usage(command->host, verb, &usage);
    error_append(error, "\n%s", text_string(&usage));
    text_free(&usage);
    return false;
}

static Status run_verb(Command *command) {
    if (command->verb->needs >= NEEDS_GAME)
        return job_run(command);
    Error error = {0};
    return output_deliver(command, command->verb->run(command, &error) ? NULL : &error);
}

static Status run_on_program(Command *command) {
    const Host *host = command->host;
    Error error = {0};
    Program *opened = NULL;
    if (!host->program)
        command->program = opened = host->open(command, &error);
    else if (options_check_settings(&command->options, host->program, &error))
        command->program = host->program;
    const bool is_ready = command->program && playback_prepare(command, &opened, &error);
    const Status status = is_ready ? run_verb(command) : output_deliver(command, &error);
    collection_free(&command->records);
    program_free(opened);
    return status;
}

static Status run_call(Command *command, int count, char **arguments) {
    Error error = {0};
    if (count < 1) {
        help_write_overview(command->host, &command->remarks);
        error_set(&error, ERROR_USAGE, "a verb is needed");
        return output_deliver(command, &error);
    }
    if (!read_call(command, count, arguments, &error)) {
        /* A script that asked for JSON gets it, even if the call went wrong before that option. */
        for (int i = 0; i < count; i++)
            if (strcmp(arguments[i], "--json") == 0)
                command->options.values[OPTION_JSON] = "";
        return output_deliver(command, &error);
    }
    if (option_is_given(&command->options, OPTION_HELP)) {
        help_write_verb(command->host, command->verb, &command->text);
        command_put(command, "help", json_of_text(&command->text));
        return output_deliver(command, NULL);
    }
    return command->verb->needs >= NEEDS_PROGRAM ? run_on_program(command) : run_verb(command);
}

int command_main(const Host *host, int count, char **arguments) {
    /* A closed pipe or a limit on a file's size then fails the write, which is reported. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    Command command = {
        .host = host,
        .json = json_object(),
        .has_colour = screen_of(stdout).has_colour,
        .has_coloured_remarks = screen_of(stderr).has_colour,
    };
    const Status status = run_call(&command, count - 1, arguments + 1);
    json_decref(command.json);
    options_free(&command.options);
    if (command.has_left_thread) {
        fflush(NULL);
        _Exit((int)status);
    }
    return (int)status;
}
