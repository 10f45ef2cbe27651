/* The code that speaks of a move, for `me`: its text, and what it needs in order to be legal. */
#ifndef ABG_LOWER_EXPLAIN_H
#define ABG_LOWER_EXPLAIN_H

#include "compiler/lower/lowering.h"

/* Write one side's part of ENTRY_SPELL and of ENTRY_WHY, and return its result. */
Int write_spelling(Lowering *lowering);
Int write_reasons(Lowering *lowering);

#endif
