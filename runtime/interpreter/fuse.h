/* Finds the sequences of steps that run with one dispatch. A sequence is marked on its first step, and
 * the steps stay as they are, so a jump may leave it or land within it. */
#ifndef ABG_INTERPRETER_FUSE_H
#define ABG_INTERPRETER_FUSE_H

#include "runtime/interpreter/step.h"

enum { LONGEST_SEQUENCE = 18 };

/* The tables in loops/. The brief one is for widths whose steps are large, where more would gain little
 * and take long to build. */
typedef enum { SEQUENCES_NONE, SEQUENCES_NARROW, SEQUENCES_WIDE, SEQUENCES_BRIEF } Sequences;

#ifdef ABG_SANITIZED
#define NARROW_TABLE "runtime/interpreter/loops/few.def"
#define WIDE_TABLE "runtime/interpreter/loops/few.def"
#define BRIEF_TABLE "runtime/interpreter/loops/few.def"
#else
#define NARROW_TABLE "runtime/interpreter/loops/narrow.def"
#define WIDE_TABLE "runtime/interpreter/loops/wide.def"
#define BRIEF_TABLE "runtime/interpreter/loops/brief.def"
#endif

/* Sets the handlers of steps that are laid out. */
void fuse_steps(StepList *list, Sequences sequences);

#endif
