#include "runtime/commands/command.h"

#include "runtime/ir/listing.h"
#include "runtime/ir/symmetries.h"

static void put_symmetries(Command *command) {
    json_t *list = json_array();
    for (uint32_t i = 0; i < command->program->symmetry_count; i++) {
        Text words = {0};
        symmetry_describe(command->program, &command->program->symmetries[i], &words);
        command_append(command, list, json_of_text(&words));
        text_free(&words);
    }
    command_put(command, "symmetries", list);
}

static bool run(Command *command, Error *error) {
    (void)error;
    listing_write(command->program, &command->text);
    command_put(command, "ir", json_of_text(&command->text));
    put_symmetries(command);
    return true;
}

const Verb verb_ir = {
    .name = "ir", .summary = "print the compiled game's IR", .needs = NEEDS_PROGRAM, .run = run};
