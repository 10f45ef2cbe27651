/* Tolls, which keep any program from running for ever.
 *
 * A loop or a function whose work can be shown to be small runs free. Each round of any other loop, and each
 * call of any other function, first pays a toll from the machine's credit: a bound on its own work. Only when
 * the credit is spent is the clock read. If it is not renewed the loop ends, or the call gives 0. */
#ifndef ABG_IR_TOLL_H
#define ABG_IR_TOLL_H

#include "runtime/ir/machine.h"

/* Work is counted in instructions, each times the words that it may touch. */
enum { FREE_WORK = 1 << 24, FULL_CREDIT = 1 << 30 };

enum { PATIENCE = 60 }; /* the seconds that one call of an entry may take */

/* Works out the tolls of a verified program, in its arena. Returns false without memory. */
bool program_set_tolls(Program *program);

/* Return the toll for a round of the loop that `opener` opens, and for a call; 0 if it is free. */
static inline uint32_t toll_of_round(const Function *function, const Instruction *opener) {
    return function->tolls ? function->tolls[opener - function->code] : 0;
}
static inline uint32_t toll_of_call(const Function *function) {
    return toll_of_round(function, function->code + function->length);
}

/* A machine's `renew`. It refuses once there is a fault, and records one if the call has taken longer than
 * the machine's patience or has listed too many moves. */
int64_t toll_renew_credit(Machine *machine);

/* Returns whether the code may go on. */
static inline bool toll_pay(Machine *machine, uint32_t toll) {
    machine->credit -= toll;
    return machine->credit >= 0 || !machine->renew || machine->renew(machine);
}

#endif
