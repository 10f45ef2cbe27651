/* Runs a program's code. This is the reference for what the IR means. */
#ifndef ABG_INTERPRETER_INTERPRETER_H
#define ABG_INTERPRETER_INTERPRETER_H

#include "runtime/ir/machine.h"

/* The prepared code and the registers, for one thread. */
typedef struct Interpreter Interpreter;

/* Prepares a verified program, which must outlive the interpreter. Returns NULL without memory. */
Interpreter *interpreter_new(const Program *program);

/* The same, but each instruction is run alone, with nothing inlined, left out or fused, and with no
 * optional instruction of the processor. The faster interpreter is tested against this one. */
Interpreter *interpreter_new_plain(const Program *program);

/* Releases it. NULL is allowed. */
void interpreter_free(Interpreter *interpreter);

/* Runs an entry on `state` and returns its result. Faults are left in `machine`. */
int64_t interpreter_run(Interpreter *interpreter, Entry entry, Machine *machine, State *state, int64_t a,
                        int64_t b);

#endif
