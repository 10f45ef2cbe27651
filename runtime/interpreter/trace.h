/* The record of a run: each value that was computed, and the values that it came from.
 *
 * Branches leave no mark on the values inside them. Instead, where a block ends, everything that it
 * might have written passes through a gate, which ties it to the decisions that steered the block. */
#ifndef ABG_INTERPRETER_TRACE_H
#define ABG_INTERPRETER_TRACE_H

#include "runtime/interpreter/outline.h"
#include "runtime/ir/meaning.h"

typedef struct Value Value;

/* A list of bits that chose a path. Lists share their tails. */
typedef struct Decision Decision;
struct Decision {
    Value *value;
    const Word *bits;
    Decision *earlier;
    bool is_needed;
};

typedef enum {
    ORIGIN_FIXED,       /* no state could make it different */
    ORIGIN_START,       /* an element of the starting state */
    ORIGIN_INSTRUCTION, /* a pure instruction of `operands` */
    ORIGIN_CUT,         /* operands[0], cut to the size of `field` */
    ORIGIN_GATE,        /* operands[0], given `decision`; its `settled` bits are operands[1]'s anyway */
    ORIGIN_HISTORY,     /* what the history said, given `decision` */
} Origin;

/* The bits that another state might change: in any way, and along the same path. Only the first is
 * relied on. The second shows how local a value is, when there is a choice of explanations. */
typedef enum { VARYING_AT_ALL, VARYING_ON_PATH, VARYING_COUNT } Varying;

/* An integer is one word of bits, like a narrow set. */
struct Value {
    Origin origin;
    Opcode opcode;
    uint32_t width, element;
    uint32_t steps; /* the most shifts and images between it and the starting state */
    const Word *bits, *varying[VARYING_COUNT];
    Word *needed; /* the bits that the subject depends on; NULL while there are none */
    Value *operands[OPERAND_COUNT];
    union {
        const Table *table;
        const Field *field;
        const Word *settled;
    };
    Decision *decision;
    Value *earlier; /* the last value before it that is not fixed */
};

/* Its arena has `on_failure`, so no function here fails. */
typedef struct {
    const Program *program;
    Arena arena;
    const Word *no_bits, *all_bits; /* as wide as a set */
    Value *zero;                    /* the number, and the empty set */
    Value *latest;
} Trace;

/* Fills in a trace whose program and arena are set. */
void trace_begin(Trace *trace);

/* Return a value that no state changes. The bits must last as long as the trace. */
Value *trace_fixed(Trace *trace, const Word *bits, uint32_t width);
Value *trace_integer(Trace *trace, int64_t integer);

/* Returns an element of the starting state. */
Value *trace_start(Trace *trace, const State *state, const Field *field, uint32_t element);

/* Returns the result of a pure instruction. `operands` has `zero` for each that is not a value. */
Value *trace_pure(Trace *trace, Opcode opcode, Value *const *operands, const Table *table);

/* Returns an integer as it is read back from the field. */
Value *trace_cut(Trace *trace, Value *value, const Field *field);

/* Returns `value` as depending on `decision`, which may be NULL. If `before` is not NULL it was in the
 * same place before the block that made the decision, and `write` says what the block can do to it. */
Value *trace_gate(Trace *trace, Value *value, Decision *decision, Value *before, const Write *write);

/* Returns an answer from the history. */
Value *trace_history(Trace *trace, int64_t answer, Decision *decision);

/* Returns the list with some bits of a value in front, or as it is if none of them can vary. */
Decision *trace_decide(Trace *trace, Decision *list, Value *value, const Word *bits);

/* Return the bits that show whether a value is zero, and those up to a set's member (all for NOWHERE). */
const Word *trace_truth_bits(Trace *trace, const Value *value);
const Word *trace_bits_up_to(Trace *trace, Point member);

/* Returns a value that is one word wide. */
static inline int64_t trace_integer_of(const Value *value) {
    return (int64_t)value->bits[0];
}

/* Returns a value as the operand that an instruction's table line asks for. */
static inline Datum trace_datum_of(const Value *value, OperandType type) {
    return type == OPERAND_SET ? (Datum){.set = value->bits} : (Datum){.integer = trace_integer_of(value)};
}

/* For `and`, `or` and their kin on sets, returns the bits of a word in which one operand (0 or 1)
 * settles the result alone. For other opcodes there are none. */
Word trace_dominant_bits(const Value *result, int operand, uint32_t word);

#endif
