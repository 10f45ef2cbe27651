#include "runtime/commands/command.h"

#include "runtime/game/notation.h"

static bool run(Command *command, Error *error) {
    (void)error;
    const State *state = line_state(command->line);
    const char *separator = option_is_given(&command->options, OPTION_EACH) ? " " : "\n";
    MoveList legal = {0};
    referee_moves(command->referee, state, &legal);
    if (!legal.count) /* it is a fault if the game is not over */
        referee_outcome(command->referee, state, DRAWS_SET_ASIDE);
    json_t *moves = json_array();
    Text move = {0};
    for (size_t i = 0; i < legal.count; i++) {
        text_cut(&move, 0);
        notation_write(command->referee, state, legal.moves[i], &move);
        text_format(&command->text, "%s%s", text_string(&move), i + 1 < legal.count ? separator : "\n");
        command_append(command, moves, json_of_text(&move));
    }
    command_put(command, "moves", moves);
    text_free(&move);
    move_list_free(&legal);
    return true;
}

const Verb verb_moves = {
    .name = "moves", .summary = "list the legal moves", .needs = NEEDS_POSITION, .run = run};
