/* The meaning of the pure instructions, shared by constant folding and by the engines. */
#ifndef ABG_IR_MEANING_H
#define ABG_IR_MEANING_H

#include "runtime/ir/program.h"

/* An operand's value; the opcode's table line says which member. */
typedef union {
    int64_t integer;
    const Word *set;
    const Table *table;
} Datum;

/* Returns the result of a pure instruction whose operands and result are all integers. */
static inline int64_t meaning_of_arithmetic(Opcode opcode, int64_t a, int64_t b, int64_t c) {
    switch (opcode) {
    case OP_ADD: return (int64_t)((uint64_t)a + (uint64_t)b);
    case OP_SUBTRACT: return (int64_t)((uint64_t)a - (uint64_t)b);
    case OP_MULTIPLY: return (int64_t)((uint64_t)a * (uint64_t)b);
    case OP_DIVIDE: return b > 0 ? a / b - (a % b < 0) : 0;
    case OP_REMAINDER: return b > 0 ? a % b + (a % b < 0 ? b : 0) : 0;
    case OP_MINIMUM: return a < b ? a : b;
    case OP_MAXIMUM: return a > b ? a : b;
    case OP_AND: return a & b;
    case OP_OR: return a | b;
    case OP_XOR: return a ^ b;
    case OP_SHIFT_RIGHT: return (int64_t)((uint64_t)a >> ((uint64_t)b % WORD_BITS));
    case OP_EQUAL: return a == b;
    case OP_LESS: return a < b;
    case OP_BELOW: return (uint64_t)a < (uint64_t)b;
    case OP_GATHER: return (int64_t)set_extract(&(Word){(Word)a}, &(Word){(Word)b}, 1);
    case OP_SELECT: return a ? b : c;
    default: return a;
    }
}

/* Returns the result of any pure instruction whose result is an integer. */
int64_t meaning_of_integer(Opcode opcode, const Datum *operands, uint32_t words);

/* Computes any pure instruction whose result is a set. `result` may be an operand, except for
 * OP_IMAGE, where the verifier forbids it. */
void meaning_of_set(Opcode opcode, Word *result, const Datum *operands, uint32_t words);

#endif
