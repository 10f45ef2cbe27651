#include "runtime/commands/protocols/uci_moves.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

#include "runtime/game/notation.h"
#include "runtime/game/state.h"

static bool is_point(const Board *board, const char *name, size_t length) {
    return board->naming == NAMING_LETTERS && board_find_point(board, name, length) != NOWHERE;
}

/* Appends the protocol's form of a move in the game's own notation. */
static void translate(const Board *board, const char *own, Text *text) {
    if (strcmp(own, "pass") == 0) {
        text_add(text, UCI_NULL_MOVE);
        return;
    }
    const size_t from_length = strcspn(own, "-");
    const char *to = own + from_length + (own[from_length] == '-');
    const size_t to_length = strcspn(to, "=");
    const char *kind = to + to_length + (to[to_length] == '=');
    if (!is_point(board, own, from_length) || !is_point(board, to, to_length)) {
        /* A blank would end the move, and a comma the step. */
        for (; *own; own++)
            text_add_char(text, *own == ' ' ? '_' : *own == ',' ? ':' : *own);
        return;
    }
    text_add_bytes(text, own, from_length);
    text_add_bytes(text, to, to_length);
    if (*kind == '+')
        text_add_char(text, '+');
    else
        for (; *kind; kind++)
            text_add_char(text, (char)tolower((unsigned char)*kind));
}

void uci_write_move(Referee *referee, const State *state, Move move, Text *text) {
    Text own = {0};
    notation_write(referee, state, move, &own);
    translate(&referee->program->board, text_string(&own), text);
    text->failed |= own.failed;
    text_free(&own);
}

void uci_write_turns(Line *line, const MoveList *moves, Text *text) {
    Referee *referee = line_referee(line);
    const size_t length = line_length(line);
    size_t whole = text->length;
    Error ignored;
    for (size_t i = 0; i < moves->count; i++) {
        if (i)
            text_add_char(text, state_is_mid_turn(referee->program, line_state(line)) ? ',' : ' ');
        uci_write_move(referee, line_state(line), moves->moves[i], text);
        if (!line_play(line, moves->moves[i], &ignored))
            break;
        if (!state_is_mid_turn(referee->program, line_state(line)))
            whole = text->length;
    }
    text_cut(text, whole);
    while (line_length(line) > length)
        line_undo(line);
}

bool uci_read_move(Referee *referee, const State *state, const char *text, Move *move, Error *error) {
    MoveList legal = {0};
    Text owns = {0};
    Text form = {0};
    referee_moves(referee, state, &legal);
    const size_t count = notation_write_all(referee, state, &owns);
    *move = NO_MOVE;
    const char *own = text_string(&owns);
    for (size_t i = 0; i < count && i < legal.count && !owns.failed; i++, own += strlen(own) + 1) {
        text_cut(&form, 0);
        translate(&referee->program->board, own, &form);
        if (strcmp(text_string(&form), text) == 0 ||
            (*move == NO_MOVE && strcasecmp(text_string(&form), text) == 0))
            *move = legal.moves[i];
    }
    if (owns.failed || form.failed)
        referee_lack_memory(referee);
    move_list_free(&legal);
    text_free(&owns);
    text_free(&form);
    if (referee_has_fault(referee))
        return referee_take_fault(referee, error);
    return *move != NO_MOVE || error_set(error, ERROR_INPUT, "`%.80s` is not a legal move", text);
}

/* An interface sends a null move to ask what the other side threatens. */
static bool give_turn_away(Line *line, Error *error) {
    Referee *referee = line_referee(line);
    State *state = state_new(referee->program, 1);
    if (!state)
        return error_out_of_memory(error);
    state_copy(referee->program, state, line_state(line));
    bool is_done = !state_is_mid_turn(referee->program, state) && referee_pass(referee, state);
    if (referee_has_fault(referee))
        is_done = line_take_fault(line, error);
    else if (is_done)
        is_done = line_restart(line, state, line_turns(line) + 1, error);
    else
        error_set(error, ERROR_INPUT, "the rules allow no null move here");
    free(state);
    return is_done;
}

static bool play_step(Line *line, const char *text, Error *error) {
    Move move = NO_MOVE;
    if (uci_read_move(line_referee(line), line_state(line), text, &move, error))
        return line_play(line, move, error);
    return strcmp(text, UCI_NULL_MOVE) == 0 && give_turn_away(line, error);
}

bool uci_play_turn(Line *line, const char *text, Error *error) {
    const Program *program = line_referee(line)->program;
    Text step = {0};
    bool is_done = true;
    for (const char *rest = text; is_done && *rest; rest += *rest == ',') {
        const size_t length = strcspn(rest, ",");
        text_cut(&step, 0);
        text_add_bytes(&step, rest, length);
        rest += length;
        is_done = play_step(line, text_string(&step), error);
        if (is_done && state_is_mid_turn(program, line_state(line)) != (*rest && rest[1]))
            is_done = error_set(error, ERROR_INPUT, "`%.80s` is not one whole turn", text);
    }
    text_free(&step);
    return is_done;
}
