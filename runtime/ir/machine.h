/* What running code sees besides its state: one machine a thread, the same for every engine. */
#ifndef ABG_IR_MACHINE_H
#define ABG_IR_MACHINE_H

#include "runtime/ir/ledger.h"
#include "runtime/ir/program.h"

/* Any other fault is FAULT_NOTE plus a note's index. */
enum { FAULT_NONE, FAULT_RECURSION, FAULT_MEMORY, FAULT_NOTE };

typedef struct Machine Machine;
struct Machine {
    int64_t fault, fault_value; /* the first since the caller cleared it */
    int64_t recursion;          /* recursive functions now open */
    Random random;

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
};

/* A hot entry as native code. `scratch` is NativeCode.scratch_size bytes, aligned to 8, that belong
 * to this machine alone. */
typedef int64_t NativeEntry(Machine *machine, State *state, void *scratch, int64_t a, int64_t b);

typedef struct {
    NativeEntry *entries[HOT_ENTRY_COUNT]; /* NULL for those that were left out */
    uint64_t scratch_size;
    uint64_t level; /* of the processor that it needs: a Level */
} NativeCode;

#endif
