/* Finds the sequences of steps that run with one dispatch. A sequence is marked on its first step, and
 * the steps stay as they are, so a jump may leave it or land within it. */
#ifndef ABG_INTERPRETER_FUSE_H
#define ABG_INTERPRETER_FUSE_H

#include "runtime/interpreter/step.h"

enum { LONGEST_SEQUENCE = 12 };

/* Sets the handlers of steps that are laid out, from the table for one-word or for wide sets. */
void fuse_steps(StepList *list, bool is_wide);

#endif
