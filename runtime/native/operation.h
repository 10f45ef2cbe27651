/* Code for the instructions that neither branch nor call. */
#ifndef ABG_NATIVE_OPERATION_H
#define ABG_NATIVE_OPERATION_H

#include "runtime/native/routine.h"

/* Emits such an instruction, given the values of its integer and set operands and the address of its
 * result, if it has one. */
void operation_emit(Routine *routine, const Instruction *instruction, Value result, const Value *operands);

/* Records a fault, unless one is recorded. */
void operation_fault(const Routine *routine, int64_t fault, Value value);

/* Pays a toll of toll.h, if it is not 0, and jumps to `refused` if that cannot be done. */
void operation_pay(Routine *routine, uint32_t toll, Label refused);

/* Returns the truth value of whether a fault is recorded. */
Value operation_is_faulted(const Routine *routine);

#endif
