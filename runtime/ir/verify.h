/* The verifier, which runs on every program before an engine sees it. */
#ifndef ABG_IR_VERIFY_H
#define ABG_IR_VERIFY_H

#include "runtime/ir/program.h"

/* Returns whether the program keeps every promise of program.h and opcodes.def that memory safety
 * rests on. If not, `error` says which it breaks, and where. */
bool program_verify(const Program *program, Error *error);

#endif
