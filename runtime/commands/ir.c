#include "runtime/commands/command.h"

#include "runtime/ir/listing.h"

static bool run(Command *command, Error *error) {
    (void)error;
    listing_write(command->program, &command->text);
    command_put(command, "ir", json_of_text(&command->text));
    return true;
}

const Verb verb_ir = {
    .name = "ir", .summary = "print the compiled game's IR", .needs = NEEDS_PROGRAM, .run = run};
