/* The steps of each instruction that is not control. An opcode with no steps of its own is performed
 * by its definition in runtime/ir/meaning.c or in host.c. */
#ifndef ABG_INTERPRETER_OPERATION_H
#define ABG_INTERPRETER_OPERATION_H

#include "runtime/interpreter/writer.h"

/* Where a function's first integer register and first set register are. */
typedef struct {
    Place integers, sets;
} Registers;

/* Returns the place of a register or a constant; any other operand is returned as it is. */
Place operand_place(Writer *writer, const Registers *registers, OperandType type, Operand operand);

/* Writes the steps of an instruction whose effect is neither BLOCK nor FLOW. */
void write_operation(Writer *writer, const Registers *registers, const Instruction *instruction);

#endif
