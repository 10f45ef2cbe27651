#include "runtime/commands/help.h"

#include "runtime/commands/catalogue.h"

static bool run(Command *command, Error *error) {
    if (!command->operand_count) {
        help_write_overview(command->host, &command->text);
    } else {
        const Verb *verb = catalogue_find(command->host, command->operands[0], error);
        if (!verb)
            return false;
        help_write_verb(command->host, verb, &command->text);
    }
    command_put(command, "help", json_of_text(&command->text));
    return true;
}

const Verb verb_help = {
    .name = "help",
    .summary = "list the verbs, or describe one",
    .operands = "[VERB]",
    .most_operands = 1,
    .run = run,
};
