#include "compiler/optimise/passes.h"
#include "compiler/optimise/registers.h"

typedef struct {
    bool is_folded;    /* its `if`, `else` and `end` go */
    bool keeps_branch; /* the present branch can run */
    bool is_reached;   /* the block itself can */
} OpenBlock;

void fold_branches(const Program *program, Function *function) {
    OpenBlock blocks[MAX_BLOCK_DEPTH + 1] = {{.keeps_branch = true, .is_reached = true}};
    OpenBlock *block = blocks;
    uint32_t length = 0;
    for (uint32_t i = 0; i < function->length; i++) {
        const Instruction instruction = function->code[i];
        bool is_kept = block->is_reached && block->keeps_branch;
        if (opens_block(&instruction)) {
            const Operand condition = instruction.operands[0];
            const bool is_folded = instruction.opcode == OP_IF && operand_is_constant(condition);
            *++block = (OpenBlock){is_folded, !is_folded || program->integers[operand_index(condition)] != 0,
                                   is_kept};
            is_kept &= !is_folded;
        } else if (instruction.opcode == OP_ELSE || instruction.opcode == OP_END) {
            is_kept = block->is_reached && !block->is_folded;
            block->keeps_branch ^= block->is_folded;
            block -= instruction.opcode == OP_END;
        }
        if (is_kept)
            function->code[length++] = instruction;
    }
    function->length = length;
}
