/* What each block of code might do, whichever way its branches go. */
#ifndef ABG_INTERPRETER_OUTLINE_H
#define ABG_INTERPRETER_OUTLINE_H

#include "runtime/ir/program.h"

/* A place that a block may write, and the bits of each of its words that the writes may change. */
typedef struct {
    uint32_t place; /* see outline_register_place() and outline_field_place() */
    Word may_rise, may_fall;
} Write;

typedef struct {
    uint32_t else_at, end_at; /* equal if there is no `else` */
    bool may_break;           /* out of the innermost loop around the block */
    bool may_be_broken;       /* it is a loop with a `break_if` of its own */
    bool may_return;
    Write *writes; /* those that last beyond the block */
    uint32_t write_count;
} Outline;

/* Outlines are made when first asked for, in `arena`, which must have `on_failure`. */
typedef struct {
    const Program *program;
    Arena *arena;
    bool **changed_fields; /* by function and field: whether a call may leave it changed */
    bool *is_search;       /* by function: each `return` but the last gives one and the same constant */
    Outline ***blocks;     /* by function and instruction */
} Outlines;

/* Prepares the outlines of a verified program. */
Outlines outlines_make(const Program *program, Arena *arena);

/* Returns the outline of the block that an instruction opens. */
const Outline *outline_of(Outlines *outlines, uint32_t function, uint32_t opener);

/* A function's places are numbered: its integer registers, its set registers, and then the fields. */
static inline uint32_t outline_register_place(const Function *function, OperandType type, Operand operand) {
    return type == OPERAND_SET ? function->int_registers + operand : operand;
}
static inline uint32_t outline_field_place(const Function *function, uint32_t field) {
    return function->int_registers + function->set_registers + field;
}

#endif
