/* Moves as UCI and Fairy-Stockfish write them: `e2e4`, `e1g1`, `e7e8q`, `b4b5+`, `P@c3`, and `0000` for a
 * pass. Commas join the steps of one turn. */
#ifndef ABG_COMMANDS_PROTOCOLS_UCI_MOVES_H
#define ABG_COMMANDS_PROTOCOLS_UCI_MOVES_H

#include "runtime/game/line.h"

#define UCI_NULL_MOVE "0000"

/* Appends one legal step. */
void uci_write_move(Referee *referee, const State *state, Move move, Text *text);

/* Appends the whole turns among these moves, which go on from the line, with spaces between them. */
void uci_write_turns(Line *line, const MoveList *moves, Text *text);

/* Finds the legal step that `text` names. */
bool uci_read_move(Referee *referee, const State *state, const char *text, Move *move, Error *error);

/* Plays a turn, or a null move. On failure some of its steps may have been played. */
bool uci_play_turn(Line *line, const char *text, Error *error);

#endif
