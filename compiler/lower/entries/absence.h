/* Kinds that come only by promotion are missing for much of a game, and then cost nothing. */
#ifndef ABG_LOWER_ABSENCE_H
#define ABG_LOWER_ABSENCE_H

#include "compiler/lower/lowering.h"

/* If `me` has such kinds, opens a block that runs while none of them is on the board, in which their
 * sets are known to be empty. Returns whether it did. */
bool begin_if_unpromoted(Lowering *lowering);

#endif
