#include "runtime/commands/command.h"

static const char VERSION[] = "0.1.0";

static bool run(Command *command, Error *error) {
    (void)error;
    const Program *program = command->host->program;
    if (program)
        text_format(&command->text, "%s, built by ", program->title);
    text_format(&command->text, "abg %s\n", VERSION);
    command_put(command, "version", json_string(VERSION));
    return true;
}

const Verb verb_version = {.name = "version", .summary = "print the version", .run = run};
