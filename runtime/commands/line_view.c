#include "runtime/commands/line_view.h"

#include <inttypes.h>
#include <stdlib.h>

#include "runtime/formats/fen.h"
#include "runtime/game/state.h"

/* How a move is written may depend on the history of its time, so each is written as it is played. */
static bool play_listing(Line *line, const Move *moves, size_t count, json_t *list, Error *error) {
    bool has_memory = true;
    for (size_t i = 0; i < count; i++) {
        has_memory &=
            json_array_append_new(list, json_of_move(line_referee(line), line_state(line), moves[i])) == 0;
        if (!line_play(line, moves[i], error))
            return false;
    }
    return has_memory || error_out_of_memory(error);
}

json_t *json_of_line(Line *line, size_t first) {
    const size_t count = line_length(line) - first;
    Move *moves = calloc(count + 1, sizeof *moves);
    if (!moves)
        return NULL;
    for (size_t i = count; i-- > 0; line_undo(line))
        moves[i] = line_move(line, first + i);
    json_t *list = json_array();
    Error ignored;
    const bool is_whole = play_listing(line, moves, count, list, &ignored);
    free(moves);
    if (is_whole)
        return list;
    json_decref(list);
    return NULL;
}

bool command_put_line(Command *command, const MoveList *moves, const char *heading, const char *sequel,
                      Error *error) {
    Line *line = command->line;
    const size_t first = line_length(line);
    json_t *list = json_array();
    const bool is_played = play_listing(line, moves->moves, moves->count, list, error);
    command_put(command, "line", list);
    if (heading && line_length(line) > first) {
        const bool goes_on =
            *sequel &&
            referee_outcome(command->referee, line_state(line), DRAWS_SET_ASIDE).result == RESULT_ONGOING;
        text_add(&command->text, heading);
        line_write(line, first, &command->text);
        text_format(&command->text, "%s\n", goes_on ? sequel : "");
    }
    while (line_length(line) > first)
        line_undo(line);
    return is_played;
}

Outcome command_put_standing(Command *command, const Line *line) {
    Referee *referee = line_referee(line);
    const char *const *sides = referee->program->sides;
    const State *state = line_state(line);
    const Outcome outcome = referee_outcome(referee, state, DRAWS_APPLIED);
    const char *verdict = outcome.result == RESULT_WIN ? sides[outcome.winner] : "draw";
    command_put(command, "position", json_of_position(referee, state));
    command_put(command, "turn", json_of_string(sides[state_mover(referee->program, state)]));
    command_put(command, "outcome", outcome.result == RESULT_ONGOING ? json_null() : json_of_string(verdict));
    command_put(command, "margin", json_integer(outcome.margin));
    return outcome;
}

void command_put_fen(Command *command, const Line *line, const char *heading) {
    const Program *program = line_referee(line)->program;
    if (!fen_fits(program) || state_is_mid_turn(program, line_state(line))) {
        command_put(command, "fen", json_null());
        return;
    }
    Text fen = {0};
    fen_write(program, line_state(line), line_turns(line), &fen);
    command_put(command, "fen", json_of_text(&fen));
    if (heading)
        text_format(&command->text, "%s%s\n", heading, text_string(&fen));
    text_free(&fen);
}

void standing_write(const Line *line, Outcome outcome, Text *text) {
    const Program *program = line_referee(line)->program;
    if (outcome.result == RESULT_ONGOING)
        text_format(text, "%s to move", program->sides[state_mover(program, line_state(line))]);
    else if (outcome.result == RESULT_DRAW)
        text_add(text, "the game is drawn");
    else
        text_format(text, "%s has won", program->sides[outcome.winner]);
    if (outcome.margin)
        text_format(text, " by %" PRId64, outcome.margin);
}
