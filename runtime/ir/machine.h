/* What running code sees besides its state: one machine a thread, the same for every engine. */
#ifndef ABG_IR_MACHINE_H
#define ABG_IR_MACHINE_H

#include "runtime/ir/ledger.h"
#include "runtime/ir/program.h"

/* Any other fault is FAULT_NOTE plus a note's index. */
enum { FAULT_NONE, FAULT_RECURSION, FAULT_MEMORY, FAULT_TIME, FAULT_MOVES, FAULT_CONTRADICTION, FAULT_NOTE };

enum { MAX_LISTED_MOVES = 1 << 26, LONGEST_SAID = 1 << 12 /* bytes that a call adds to `said` */ };

typedef struct Machine Machine;
struct Machine {
    int64_t fault, fault_value; /* the first since the caller cleared it */
    int64_t recursion;          /* recursive functions now open */
    Random random;

    /* For toll.h. Without `renew` the code never stops for lack of credit. The caller clears `laps`. */
    int64_t credit, allowance, laps;
    int64_t (*renew)(Machine *machine);
    double patience, seconds, lap_started;
    uint64_t stack_base; /* native code's own: where the outermost recursive call is */

    /* Emitted moves. The count runs on beyond the capacity, so that the caller can make room. */
    Move *moves;
    int64_t move_count, move_capacity;

    /* Points to draw from. With fewer places than a set has bits, `pool` does nothing. */
    Point *pool;
    int64_t pool_size;

    /* Both NULL where no history is kept. */
    int64_t (*seen)(Machine *machine, const State *state);
    void (*remember)(Machine *machine, const State *state);
    void *history;
    Ledger *ledger; /* NULL, or what those two work on */
    Word hash;      /* native code's own, during a call: a part of the state's hash in the ledger */

    /* For `input` and the cold instructions, each of which does nothing where its pointer is NULL. */
    const Word *inputs[INPUT_COUNT];
    Word *output;
    Text *said;
    size_t said_before; /* its length when the call began */
};

/* Returns whether the fault is a lack of memory or time, which a search may not pass over. */
static inline bool machine_has_run_out(const Machine *machine) {
    return machine->fault == FAULT_MEMORY || machine->fault == FAULT_TIME || machine->fault == FAULT_MOVES;
}

/* A hot entry as native code. `scratch` is NativeCode.scratch_size bytes, aligned to 8, that belong
 * to this machine alone. */
typedef int64_t NativeEntry(Machine *machine, State *state, void *scratch, int64_t a, int64_t b);

typedef struct {
    NativeEntry *entries[HOT_ENTRY_COUNT]; /* NULL for those that were left out */
    uint64_t scratch_size;
    uint64_t level; /* of the processor that it needs: a Level */
} NativeCode;

#endif
