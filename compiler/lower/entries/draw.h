/* Choosing a random move for `me`, without listing the moves. */
#ifndef ABG_LOWER_DRAW_H
#define ABG_LOWER_DRAW_H

#include "compiler/lower/lowering.h"

/* Returns whether some moves must be tested one by one, so that drawing and redrawing pays. */
bool has_costly_test(const Lowering *lowering);

/* Returns a legal move, each as likely, or NO_MOVE. */
Int draw_move(Lowering *lowering);

/* Returns has_opening_move(), between turns, by code that draw_move() needs anyway where there is such. */
Int can_draw_move(Lowering *lowering);

/* Returns a number below a count of moves, each as likely. */
Int random_number_below(Lowering *lowering, Int count);

#endif
