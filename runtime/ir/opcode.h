/* Instructions, and what the one table in opcodes.def says of each. */
#ifndef ABG_IR_OPCODE_H
#define ABG_IR_OPCODE_H

#include <stdbool.h>
#include <stdint.h>

typedef enum {
#define OP(name, text, effect, result, a, b, c) OP_##name,
#include "runtime/ir/opcodes.def"
#undef OP
    OPCODE_COUNT
} Opcode;

typedef enum {
    OPERAND_NONE,  /* unused, and 0 */
    OPERAND_INT,   /* an integer register or constant */
    OPERAND_SET,   /* a set register or constant */
    OPERAND_FIXED, /* an integer constant */
    /* The rest are indexes into the program's arrays. */
    OPERAND_INT_TABLE,
    OPERAND_SET_TABLE,
    OPERAND_INT_FIELD,
    OPERAND_SET_FIELD,
    OPERAND_FUNCTION,
    OPERAND_NOTE,
} OperandType;

typedef enum {
    EFFECT_PURE,   /* the result depends on the operands alone */
    EFFECT_READS,  /* reads the state */
    EFFECT_WRITES, /* writes the state */
    EFFECT_BLOCK,  /* opens a block, which `end` closes */
    EFFECT_FLOW,   /* other control */
    EFFECT_HOST,   /* uses the machine */
    EFFECT_COLD,   /* uses the machine, and is out of reach of the hot entries */
} OpcodeEffect;

enum { OPERAND_COUNT = 3 };

typedef struct {
    const char *text;
    OpcodeEffect effect;
    OperandType result, operands[OPERAND_COUNT];
} OpcodeInfo;

/* A register's number or, with CONSTANT_BIT, an index into the program's integers or sets.
 * Integer and set registers are numbered apart. */
typedef uint32_t Operand;
#define CONSTANT_BIT UINT32_C(0x80000000)

typedef struct {
    Opcode opcode;
    Operand result, operands[OPERAND_COUNT];
} Instruction;

extern const OpcodeInfo OPCODE_TABLE[OPCODE_COUNT];

/* Returns the table's line for `opcode`, which must be below OPCODE_COUNT. */
static inline const OpcodeInfo *opcode_info(Opcode opcode) {
    return &OPCODE_TABLE[opcode];
}

/* Returns the `end` that closes a block of verified code. */
const Instruction *instruction_block_end(const Instruction *opener);

/* Tell a constant from a register, and give its index. */
static inline bool operand_is_constant(Operand operand) {
    return operand & CONSTANT_BIT;
}
static inline uint32_t operand_index(Operand operand) {
    return operand & ~CONSTANT_BIT;
}

#endif
