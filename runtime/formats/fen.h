/* FEN, for any game on a rectangle. `w` is the first side and `b` the second. The other fields bind to
 * what a game declares: the sets `castling` and `passant`, and the count of quiet turns. */
#ifndef ABG_FORMATS_FEN_H
#define ABG_FORMATS_FEN_H

#include "runtime/game/game.h"

/* Returns whether the game's positions can be written as FEN: its board has two dimensions and one
 * piece a point, and no two of its pieces have the same letter. */
bool fen_fits(const Program *program);

/* Returns whether `text` is meant as a FEN or an EPD line, rather than as position text or moves. */
bool fen_resembles(const char *text);

/* Sets `state` to the position, settled, and `*earlier_turns` to the turns that its move number
 * implies, as line_restart() takes them. Fields may be left off the end. */
bool fen_read(Referee *referee, const char *text, State *state, uint64_t *earlier_turns, Error *error);

/* Appends all six fields, for a game that fits. `turns` is what line_turns() gives. */
void fen_write(const Program *program, const State *state, uint64_t turns, Text *text);

/* Returns the number of the move that `mover` is about to make, after so many turns. */
static inline uint64_t fen_move_number(uint64_t turns, int mover) {
    return (turns + (mover == 0)) / 2 + 1;
}

#endif
