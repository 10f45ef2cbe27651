/* Random games, compiled with the rules. */
#ifndef ABG_LOWER_PLAYOUT_H
#define ABG_LOWER_PLAYOUT_H

#include "compiler/lower/lowering.h"

/* Write the bodies of ENTRY_PLAYOUT and ENTRY_PLAYOUTS, and return their results. */
Int write_playout(Lowering *lowering);
Int write_playouts(Lowering *lowering);

#endif
