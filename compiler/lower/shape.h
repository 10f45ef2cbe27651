/* The terms that make a board. */
#ifndef ABG_LOWER_SHAPE_H
#define ABG_LOWER_SHAPE_H

#include "compiler/lower/lowering.h"

/* Returns the board, whose parts the program owns, or NULL after an error. It has default names. */
Board *lower_shape(Lowering *lowering, const Term *term);

#endif
