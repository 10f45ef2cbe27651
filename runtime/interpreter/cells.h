/* One array of words for all that steps read and write: a copy of the state, and then constants and
 * frames in the order of their first use. A field is thus an operand like any other. */
#ifndef ABG_INTERPRETER_CELLS_H
#define ABG_INTERPRETER_CELLS_H

#include "runtime/ir/program.h"

/* Zero is empty. It moves as it grows. */
typedef struct {
    Word *words;
    size_t count, capacity;
} WordArray;

typedef struct {
    const Program *program;
    WordArray array;
    uint32_t zero;             /* the number, and the empty set */
    uint32_t sink;             /* room for a set that nothing reads */
    uint32_t nowhere;          /* NOWHERE */
    uint32_t *integers, *sets; /* the cell of each constant; 0 until it is used */
} Cells;

/* Appends `count` zeroed words and returns the first, or NULL without memory. */
Word *word_array_extend(WordArray *array, size_t count);

/* Prepares zeroed cells for a program. Returns false without memory; they must still be released. */
bool cells_begin(Cells *cells, const Program *program);

/* Releases their memory. */
void cells_free(Cells *cells);

/* Returns the first of `count` new cells, or 0 without memory. */
uint32_t cells_add(Cells *cells, size_t count);

/* Returns the cell of a constant operand, or 0 without memory. Every zero is `cells->zero`. */
uint32_t cells_constant(Cells *cells, OperandType type, Operand constant);

#endif
