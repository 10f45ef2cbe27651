/* The instructions that use the machine, shared by the interpreter and the tracer. */
#ifndef ABG_INTERPRETER_HOST_H
#define ABG_INTERPRETER_HOST_H

#include "runtime/ir/machine.h"
#include "runtime/ir/meaning.h"

/* Lists a move, or only counts it if the list is full. */
static inline void host_emit(Machine *machine, Move move) {
    if (machine->move_count < machine->move_capacity)
        machine->moves[machine->move_count] = move;
    machine->move_count++;
}

/* The opcodes `listed` and `draw`. */
static inline Move host_listed(const Machine *machine, int64_t place) {
    return (uint64_t)place < (uint64_t)machine->move_count && place < machine->move_capacity
               ? machine->moves[place]
               : NO_MOVE;
}
static inline Point host_draw(Machine *machine, int64_t count) {
    if ((uint64_t)count - 1 >= (uint64_t)machine->pool_size)
        return NOWHERE;
    Point *drawn = &machine->pool[random_below(&machine->random, (uint32_t)count)];
    const Point point = *drawn;
    *drawn = machine->pool[count - 1];
    machine->pool[count - 1] = point;
    return point;
}

/* Records a fault, unless one is recorded. */
void host_fault(Machine *machine, int64_t fault, int64_t value);

/* Counts a call of a recursive function as open, or returns false if it must give 0 at once. */
bool host_open_recursion(Machine *machine);

/* Runs an instruction whose effect is HOST or COLD; a note is given as its index. An integer result
 * is returned, and a set is written to `set_result`. */
int64_t host_perform(const Program *program, Machine *machine, const State *state, Opcode opcode,
                     const Datum *operands, Word *set_result);

#endif
