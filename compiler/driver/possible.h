/* Tells a move that is illegal from a slip of the pen, which no `illegal` clause should get away with. */
#ifndef ABG_DRIVER_POSSIBLE_H
#define ABG_DRIVER_POSSIBLE_H

#include "runtime/game/game.h"

/* Returns whether some rule, with any arguments, has a move that is written so. A rule with too many
 * moves to try has the benefit of the doubt. The referee has no fault, before or after. */
bool possible_move(Referee *referee, const State *state, const char *text);

#endif
