/* A function made ready to interpret: its operands are cells of a frame, and its blocks are jumps. */
#ifndef ABG_INTERPRETER_DECODE_H
#define ABG_INTERPRETER_DECODE_H

#include "runtime/ir/program.h"

typedef enum {
#define ACTION(name) ACTION_##name,
#include "runtime/interpreter/actions.def"
#undef ACTION
} Action;

/* A register or a constant is the number of its first cell; any other operand is as in the IR. */
typedef struct {
    Action action;
    uint32_t result, a, b, c;
    uint32_t extra; /* see actions.def */
} Step;

/* A frame's cells are the integer registers, the set registers, what open blocks keep, and then the
 * constants. */
typedef struct {
    const Step *steps;
    const Word *constants;
    size_t first_constant, cell_count;
} Routine;

/* Decodes a verified function into memory from `arena`. Returns false without memory. */
bool routine_decode(Routine *routine, const Program *program, const Function *function, Arena *arena);

#endif
