/* The verifier, which runs on every program before an engine sees it. */
#ifndef ABG_IR_VERIFY_H
#define ABG_IR_VERIFY_H

#include "runtime/ir/program.h"

enum {
    MAX_REGISTERS = 1 << 22,  /* of each type, in one function */
    MAX_FRAME_SIZE = 1 << 28, /* bytes of a function's registers, loop sets and trial states */
    MAX_CALL_DEPTH = 256,     /* functions in a chain of calls, up to the next recursive one */
};

/* Returns whether the program keeps every promise of program.h and opcodes.def that memory safety
 * rests on. If not, `error` says which it breaks, and where. */
bool program_verify(const Program *program, Error *error);

/* The same but for MAX_FRAME_SIZE, for code that is not to be run until its registers are shared. */
bool program_verify_draft(const Program *program, Error *error);

/* Its first half: everything but the functions and the entries. */
bool program_verify_description(const Program *program, Error *error);

#endif
