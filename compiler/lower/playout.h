/* Random play, compiled with the game. */
#ifndef ABG_LOWER_PLAYOUT_H
#define ABG_LOWER_PLAYOUT_H

#include "compiler/lower/lowering.h"

/* Returns one of `me`'s legal moves, each as likely, or NO_MOVE. It does not try the targets. */
Int draw_move(Lowering *lowering);

/* Writes the body of ENTRY_PLAYOUT, and returns its result. */
Int write_playout(Lowering *lowering);

/* The same for ENTRY_PLAYOUTS. */
Int write_playouts(Lowering *lowering);

#endif
