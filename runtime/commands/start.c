#include "runtime/commands/start.h"

#include <stdlib.h>

#include "runtime/commands/playback.h"
#include "runtime/formats/fen.h"
#include "runtime/formats/move_list.h"
#include "runtime/game/position.h"
#include "runtime/game/state.h"
#include "runtime/game/value.h"

static bool read_state(Referee *referee, const char *text, State *state, uint64_t *turns, Error *error) {
    if (text && fen_resembles(text))
        return fen_read(referee, text, state, turns, error);
    if (text)
        return position_read(referee, text, state, error);
    referee_start(referee, state);
    return !referee_has_fault(referee) || referee_take_fault(referee, error);
}

bool start_at_text(Line *line, const char *text, Error *error) {
    Referee *referee = line_referee(line);
    State *state = state_new(referee->program, 1);
    if (!state)
        return error_out_of_memory(error);
    uint64_t turns = 0;
    const bool is_done =
        read_state(referee, text, state, &turns, error) && line_restart(line, state, turns, error);
    free(state);
    return is_done;
}

bool start_give_turn(Line *line, const char *name, Error *error) {
    Referee *referee = line_referee(line);
    const Program *program = referee->program;
    int side = 0;
    if (!value_read_side(program, name, &side, error))
        return false;
    if (side == state_mover(program, line_state(line)))
        return true;
    if (program->turn_order == TURNS_TOGETHER)
        return error_set(error, ERROR_INPUT, "the sides move together, so neither can be given the turn");
    if (state_is_mid_turn(program, line_state(line)))
        return error_set(error, ERROR_INPUT, "a turn is under way; finish it first");
    State *state = state_new(program, 1);
    if (!state)
        return error_out_of_memory(error);
    state_copy(program, state, line_state(line));
    referee_give_turn(referee, state, side);
    const bool is_done = referee_has_fault(referee) ? line_take_fault(line, error)
                                                    : line_restart(line, state, line_turns(line), error);
    free(state);
    return is_done;
}

/* A move may have `=` in it too, as in e7-e8=Q, but not after the name of a variable. */
static bool is_position_text(const Program *program, const char *text) {
    const size_t length = strcspn(text, " \t=");
    for (uint32_t i = 0; i < program->field_count && strchr(text, '='); i++)
        if (strlen(program->fields[i].name) == length && strncmp(program->fields[i].name, text, length) == 0)
            return true;
    return strpbrk(text, ":;") || strstr(text, " = ") || strncmp(text, "turn ", strlen("turn ")) == 0;
}

static bool follow_entry(Line *line, const EpdLine *entry, Error *error) {
    if (!entry->fen && !is_position_text(line_referee(line)->program, entry->text))
        return move_list_play(line, entry->text, error);
    /* Moves can look like a position: steps joined by slashes, or a capture written c3:e5. */
    Error as_moves = {0};
    return start_at_text(line, entry->fen ? entry->fen : entry->text, error) ||
           move_list_play(line, entry->text, &as_moves);
}

bool start_is_named(const Options *options) {
    return option_is_given(options, OPTION_POSITION) || option_is_given(options, OPTION_RECORD) ||
           option_is_given(options, OPTION_EACH) || option_is_given(options, OPTION_MOVES) ||
           option_is_given(options, OPTION_TURN);
}

bool start_position(Command *command, const EpdLine *entry, Error *error) {
    Line *line = command->line;
    const char *position = option_text(&command->options, OPTION_POSITION);
    const char *moves = option_text(&command->options, OPTION_MOVES);
    const char *turn = option_text(&command->options, OPTION_TURN);
    if (!start_at_text(line, position, error))
        return position && error_prefix(error, "--position: ");
    if (command->record && !playback_start(command, error))
        return false;
    if (entry && !follow_entry(line, entry, error))
        return false;
    if (moves && !move_list_play(line, moves, error))
        return error_prefix(error, "--moves: ");
    return !turn || start_give_turn(line, turn, error) || error_prefix(error, "--turn: ");
}
