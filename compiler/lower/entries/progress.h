/* Moves after which no earlier position can come again, so that a playout need not look for one. */
#ifndef ABG_LOWER_PROGRESS_H
#define ABG_LOWER_PROGRESS_H

#include "compiler/lower/lowering.h"

/* Returns whether a move of `me` is a step by a kind that only ever goes one way, and never gains a piece. */
Int makes_progress(Lowering *lowering, Int move);

#endif
