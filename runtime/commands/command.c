#include "runtime/commands/command.h"

#include <stdlib.h>

#include "runtime/commands/call.h"
#include "runtime/commands/catalogue.h"
#include "runtime/commands/help.h"
#include "runtime/commands/job.h"
#include "runtime/commands/launch.h"
#include "runtime/commands/output.h"
#include "runtime/commands/picture.h"
#include "runtime/commands/playback.h"

static const char *verb_name(const char *argument) {
    if (strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0)
        return "help";
    return strcmp(argument, "--version") == 0 ? "version" : argument;
}

static bool read_call(Command *command, int count, char **arguments, Error *error) {
    const Verb *verb = command->verb = catalogue_find(command->host, verb_name(arguments[0]), error);
    if (!verb)
        return false;
    if (call_read(command, count - 1, arguments + 1, error))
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

static Status run_call(Command *command, Launch *launch, int count, char **arguments) {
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
    if (!launch_join(launch, command, &error))
        return output_deliver(command, &error);
    return command->verb->needs >= NEEDS_PROGRAM ? run_on_program(command) : run_verb(command);
}

int command_main(const Host *host, int count, char **arguments) {
    /* A closed pipe or a limit on a file's size then fails the write, which is reported. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    Command command = {
        .host = host,
        .json = json_object(),
        .has_coloured_remarks = screen_of(stderr).has_colour,
    };
    Launch launch = {0};
    const Status status = run_call(&command, &launch, count - 1, arguments + 1);
    launch_leave(&launch);
    json_decref(command.json);
    options_free(&command.options);
    if (command.has_left_thread) {
        fflush(NULL);
        _Exit((int)status);
    }
    return (int)status;
}
