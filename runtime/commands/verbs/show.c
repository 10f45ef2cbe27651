#include "runtime/commands/command.h"

#include "runtime/commands/picture.h"
#include "runtime/formats/fen.h"
#include "runtime/formats/record_file.h"
#include "runtime/formats/svg.h"
#include "runtime/game/position.h"

static void put_fen(Command *command, const State *state, bool is_shown) {
    const Program *program = command->program;
    if (!fen_fits(program) || state_is_mid_turn(program, state)) {
        command_put(command, "fen", json_null());
        return;
    }
    Text fen = {0};
    fen_write(program, state, line_turns(command->line), &fen);
    command_put(command, "fen", json_of_text(&fen));
    if (is_shown)
        text_format(&command->text, "fen: %s\n", text_string(&fen));
    text_free(&fen);
}

static void put_outcome(Command *command, const State *state) {
    const Program *program = command->program;
    const char *mover = program->sides[state_mover(program, state)];
    const Outcome outcome = referee_outcome(command->referee, state, DRAWS_APPLIED);
    command_put(command, "turn", json_of_string(mover));
    if (outcome.result == RESULT_ONGOING) {
        command_put(command, "outcome", json_null());
        text_format(&command->text, "%s to move%s\n", mover,
                    state_is_mid_turn(program, state) ? ", in the middle of a turn" : "");
    } else if (outcome.result == RESULT_DRAW) {
        command_put(command, "outcome", json_string("draw"));
        text_add(&command->text, "the game is drawn\n");
    } else {
        command_put(command, "outcome", json_of_string(program->sides[outcome.winner]));
        text_format(&command->text, "%s has won", program->sides[outcome.winner]);
        if (outcome.margin) {
            command_put(command, "margin", json_integer(outcome.margin));
            text_format(&command->text, " by %lld", (long long)outcome.margin);
        }
        text_add_char(&command->text, '\n');
    }
}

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
    command_put(command, "position", json_of_position(command->referee, state));
    put_fen(command, state, is_alone);
    put_outcome(command, state);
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
