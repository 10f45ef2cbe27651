/* The file's `evaluate`. */
#ifndef ABG_LOWER_EVALUATION_H
#define ABG_LOWER_EVALUATION_H

#include "compiler/lower/lowering.h"

/* Writes ENTRY_EVALUATE for the view's mover, and notes in the program whether the file has one. */
Int write_evaluation(Lowering *lowering);

#endif
