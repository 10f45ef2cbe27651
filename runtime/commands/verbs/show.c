#include "runtime/commands/command.h"

#include "runtime/commands/line_view.h"
#include "runtime/commands/picture.h"
#include "runtime/formats/record_file.h"
#include "runtime/formats/svg.h"
#include "runtime/game/position.h"

static bool run(Command *command, Error *error) {
    const State *state = line_state(command->line);
    const Diagram diagram = {.program = command->program, .state = state};
    const bool is_alone = !option_is_given(&command->options, OPTION_EACH);
    if (is_alone) {
        picture_write(&diagram, screen_of(stdout), &command->text);
        text_add(&command->text, command->text.length ? "\nposition: " : "position: ");
    }
    position_write(command->referee, state, &command->text);
    text_add_char(&command->text, '\n');
    const Outcome outcome = command_put_standing(command, command->line);
    command_put_fen(command, command->line, is_alone ? "fen: " : NULL);
    standing_write(command->line, outcome, &command->text);
    text_add(&command->text,
             state_is_mid_turn(command->program, state) ? ", in the middle of a turn\n" : "\n");

    const char *picture = option_text(&command->options, OPTION_SVG);
    const char *record = option_text(&command->options, OPTION_SAVE);
    return (!picture || svg_save(&diagram, picture, error)) &&
           (!record || record_file_save(record, command->line, error));
}

const Verb verb_show = {
    .name = "show",
    .summary = "draw the position and say how the game stands",
    .needs = NEEDS_POSITION,
    .options = OPTION_LIST(OPTION_SVG, OPTION_SAVE),
    .run = run,
};
