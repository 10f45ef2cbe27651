/* `repeat`: where any number of steps lead. */
#ifndef ABG_LOWER_CLOSURE_H
#define ABG_LOWER_CLOSURE_H

#include "compiler/lower/lowering.h"

/* Returns `origins` and all that steps lead to from them. */
Set closure_of(Lowering *lowering, const Relation *step, Set origins);

/* Makes cells in which closures last from one round of a loop to the next, for View.closures. Each
 * closure under that view then starts from its last value, if that still stands. May return NULL. */
KeptClosures *keep_closures(Lowering *lowering);

#endif
