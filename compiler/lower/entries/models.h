/* Models and plans: their entries, and their description with the goal tree. */
#ifndef ABG_LOWER_MODELS_H
#define ABG_LOWER_MODELS_H

#include "compiler/lower/lowering.h"

/* Describes them in the program, and writes the three ENTRY_MODEL entries. */
void write_strategy(Lowering *lowering);

#endif
