#include "runtime/commands/command.h"

#include "runtime/game/notation.h"

static bool run(Command *command, Error *error) {
    const State *state = line_state(command->line);
    const char *separator = option_is_given(&command->options, OPTION_EACH) ? " " : "\n";
    Text texts = {0};
    const size_t count = notation_write_all(command->referee, state, &texts);
    if (!count) /* it is a fault if the game is not over */
        referee_outcome(command->referee, state, DRAWS_SET_ASIDE);
    const bool is_written = !texts.failed || error_out_of_memory(error);
    json_t *moves = json_array();
    const char *move = text_string(&texts);
    for (size_t i = 0; is_written && i < count; i++, move += strlen(move) + 1) {
        text_format(&command->text, "%s%s", move, i + 1 < count ? separator : "\n");
        command_append(command, moves, json_of_string(move));
    }
    command_put(command, "moves", moves);
    text_free(&texts);
    return is_written;
}

const Verb verb_moves = {
    .name = "moves", .summary = "list the legal moves", .needs = NEEDS_POSITION, .run = run};
