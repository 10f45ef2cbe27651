/* One numbering for a function's registers of both types, for the passes' tables. */
#ifndef ABG_OPTIMISE_REGISTERS_H
#define ABG_OPTIMISE_REGISTERS_H

#include "runtime/ir/program.h"

#define NO_REGISTER UINT32_MAX
enum { ARGUMENT_COUNT = 2 };

/* Returns the size of a table by register. */
static inline uint32_t register_count(const Function *function) {
    return function->int_registers + function->set_registers;
}

/* Returns the number of an operand of this type, or NO_REGISTER if it is no register. */
static inline uint32_t register_number(const Function *function, OperandType type, Operand operand) {
    if ((type != OPERAND_INT && type != OPERAND_SET) || operand_is_constant(operand))
        return NO_REGISTER;
    return type == OPERAND_SET ? function->int_registers + operand : operand;
}

/* The same for an instruction's result, and for one of its operands. */
static inline uint32_t written_register(const Function *function, const Instruction *instruction) {
    return register_number(function, opcode_info(instruction->opcode)->result, instruction->result);
}
static inline uint32_t read_register(const Function *function, const Instruction *instruction, int operand) {
    return register_number(function, opcode_info(instruction->opcode)->operands[operand],
                           instruction->operands[operand]);
}

/* Return whether the instruction opens a block; opens a loop; is a copy. */
static inline bool opens_block(const Instruction *instruction) {
    return opcode_info(instruction->opcode)->effect == EFFECT_BLOCK;
}
static inline bool opens_loop(const Instruction *instruction) {
    return instruction->opcode == OP_FOR || instruction->opcode == OP_EACH;
}
static inline bool is_copy(const Instruction *instruction) {
    return instruction->opcode == OP_COPY || instruction->opcode == OP_SET_COPY;
}

#endif
