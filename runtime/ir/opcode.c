#include "runtime/ir/opcode.h"

const OpcodeInfo OPCODE_TABLE[OPCODE_COUNT] = {
#define OP(name, text, effect, result, a, b, c)                                                              \
    {text, EFFECT_##effect, OPERAND_##result, {OPERAND_##a, OPERAND_##b, OPERAND_##c}},
#include "runtime/ir/opcodes.def"
#undef OP
};

const Instruction *instruction_block_end(const Instruction *opener) {
    const Instruction *instruction = opener;
    for (int depth = 1; depth;) {
        instruction++;
        depth += opcode_info(instruction->opcode)->effect == EFFECT_BLOCK;
        depth -= instruction->opcode == OP_END;
    }
    return instruction;
}
