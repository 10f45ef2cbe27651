/* The results that a function has worked out so far, by the instruction that gives each. */
#ifndef ABG_BUILDER_RESULTS_H
#define ABG_BUILDER_RESULTS_H

#include "runtime/ir/program.h"

/* A field's version changes whenever it may have been written, and is part of a load's key. */
typedef struct {
    uint32_t opcode;
    Operand operands[OPERAND_COUNT];
} ResultKey;

/* A result, with the block that made it. */
typedef struct {
    ResultKey key;
    Operand operand;
    uint32_t depth, serial;
    bool is_used; /* false for an empty place */
} Known;

/* Zero is an empty table. */
typedef struct {
    Known *places;
    size_t count, capacity;
} Results;

/* Returns the result kept for the key, valid until the next results_keep(); or NULL. */
const Known *results_find(const Results *results, ResultKey key);

/* Keeps a result, in place of any with its key. The arena has `on_failure`. */
void results_keep(Results *results, Arena *arena, Known known);

#endif
