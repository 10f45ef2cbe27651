/* The passes over the IR. */
#ifndef ABG_OPTIMISE_OPTIMISE_H
#define ABG_OPTIMISE_OPTIMISE_H

#include "compiler/builder/passes.h"
#include "runtime/ir/program.h"

/* Rewrites a verified program to do the same with less. `arena`, for scratch memory, and the program's arena
 * must have `on_failure`. */
void optimise(Program *program, Passes omitted, Arena *arena);

#endif
