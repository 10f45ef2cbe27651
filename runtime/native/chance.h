/* Code for random numbers, and for the pool of points that are drawn by them. */
#ifndef ABG_NATIVE_CHANCE_H
#define ABG_NATIVE_CHANCE_H

#include "runtime/native/routine.h"

/* They do as the opcodes `random`, `pool` and `draw`. */
Value chance_below(const Routine *routine, Value bound);
void chance_fill_pool(Routine *routine, Value set);
Value chance_draw(const Routine *routine, Value count);

#endif
