/* A piece's reach and aims, derived from its lines for distances and zones. */
#ifndef ABG_LOWER_REACH_H
#define ABG_LOWER_REACH_H

#include "compiler/lower/lowering.h"

/* Write the bodies of ENTRY_REACH and ENTRY_AIMS, and return their results. */
Int write_reach(Lowering *lowering);
Int write_aims(Lowering *lowering);

/* Returns the points of the caller's set of this number. */
Set input_set(Builder *code, int64_t number);

#endif
