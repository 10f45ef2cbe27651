/* Lists of moves as people type them: `e2-e4 e7e5 Nf3`, `1. d1-d7/g7`, `take(2, 3), pass`, `4453`. */
#ifndef ABG_FORMATS_MOVE_LIST_H
#define ABG_FORMATS_MOVE_LIST_H

#include "runtime/game/line.h"

/* Plays the moves on the line, each in the game's notation or in SAN. Spaces part them, and so do
 * commas and slashes, which usually join the steps of a turn. Move numbers are passed over, and so is a
 * line from a lone `#` on. On failure the line keeps the moves before the one that the error names. */
bool move_list_play(Line *line, const char *text, Error *error);

/* The same for a caller that counts the moves itself: the error does not say which of them failed. */
bool move_list_follow(Line *line, const char *text, Error *error);

#endif
