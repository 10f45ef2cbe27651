/* How a history lies in memory, so that native code can search and extend it without a call.
 *
 * A state's key is those of its words that hold compared fields, with their other bytes cleared. Its
 * hash is the sum of the key's words, each times a factor, and the top bits of that choose a bucket. */
#ifndef ABG_IR_LEDGER_H
#define ABG_IR_LEDGER_H

#include "runtime/base/random.h"
#include "runtime/base/set.h"

/* The words of a record. Its key comes last. */
enum { RECORD_HASH, RECORD_OLDER, RECORD_KEY };

/* Records are numbered from 1, so that 0 ends a chain. A bucket's chain runs from newest to oldest. */
typedef struct {
    uint64_t length, capacity;
    Word *records; /* `capacity` + 1 */
    uint32_t *buckets;
    uint64_t shift; /* from a hash to its bucket */
} Ledger;

/* Returns the factor for word `index` of a key. */
static inline Word ledger_factor(uint64_t index) {
    return random_from_seed(index) | 1;
}

#endif
