/* Standard algebraic notation (`Nbd2`, `exd8=Q+`, `O-O`), for any game whose points are named by
 * letters. The kind lettered P goes without its letter, and the kind lettered K castles and is checked. */
#ifndef ABG_FORMATS_SAN_H
#define ABG_FORMATS_SAN_H

#include "runtime/game/game.h"

/* Finds the legal move that `text` names, in SAN or in the game's own notation, so that it can stand
 * in for notation_read(). Marks such as `+`, `#`, `!` and `?` are not checked. */
bool san_read(Referee *referee, const State *state, const char *text, Move *move, Error *error);

/* Returns whether `text` is SAN for `move`, which need not be legal, though others may fit it too. */
bool san_names(Referee *referee, const State *state, Move move, const char *text);

/* Appends a legal move in SAN, or in the game's own notation where SAN cannot name it. */
void san_write(Referee *referee, const State *state, Move move, Text *text);

#endif
