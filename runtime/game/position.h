/* Position text: `white: fighter 88, bomber 36; black: fighter 16; passant = e3; turn white`. */
#ifndef ABG_GAME_POSITION_H
#define ABG_GAME_POSITION_H

#include "runtime/game/game.h"

/* Sets `state` to the position, settled. Variables that it leaves out have their initial values. */
bool position_read(Referee *referee, const char *text, State *state, Error *error);

/* Appends text that position_read() turns back into the same state. */
void position_write(Referee *referee, const State *state, Text *text);

#endif
