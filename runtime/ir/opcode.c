#include "runtime/ir/opcode.h"

const OpcodeInfo OPCODE_TABLE[OPCODE_COUNT] = {
#define OP(name, text, effect, result, a, b, c)                                                              \
    {text, EFFECT_##effect, OPERAND_##result, {OPERAND_##a, OPERAND_##b, OPERAND_##c}},
#include "runtime/ir/opcodes.def"
#undef OP
};
