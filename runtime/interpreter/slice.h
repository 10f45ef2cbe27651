/* Follows a trace backwards, bit by bit, to the starting state. */
#ifndef ABG_INTERPRETER_SLICE_H
#define ABG_INTERPRETER_SLICE_H

#include "runtime/interpreter/support.h"
#include "runtime/interpreter/trace.h"

/* Marks in the support's mask, which starts at zero, what the bits of `subject` depend on. */
void slice_trace(Trace *trace, Decision *subject, Support *support);

#endif
