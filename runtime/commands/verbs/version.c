#include "runtime/commands/command.h"

#include "runtime/include/abg.h"

static bool run(Command *command, Error *error) {
    (void)error;
    const Program *program = command->host->program;
    if (program)
        text_format(&command->text, "%s, built by ", program->title);
    text_format(&command->text, "abg %s\n", ABG_VERSION);
    command_put(command, "version", json_string(ABG_VERSION));
    return true;
}

const Verb verb_version = {.name = "version", .summary = "print the version", .run = run};
