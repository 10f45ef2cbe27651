/* Removes the steps whose results are never used: above all, stores that only an accumulator carries. */
#ifndef ABG_INTERPRETER_PRUNE_H
#define ABG_INTERPRETER_PRUNE_H

#include "runtime/interpreter/step.h"

/* Shortens a script without changing what it does. Returns false without memory. */
bool script_prune(Script *script);

#endif
