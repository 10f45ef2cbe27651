/* What is proved of the states met in a search, in a table that grows to a bound and then forgets. */
#ifndef ABG_SEARCH_EXACT_TRANSPOSITION_H
#define ABG_SEARCH_EXACT_TRANSPOSITION_H

#include "runtime/base/hash.h"
#include "runtime/search/block.h"

#define FOREVER UINT32_MAX

/* The attacker can force its goal within `won_in` turns, and cannot within `safe_for`. */
typedef struct {
    uint32_t won_in;   /* FOREVER if no win is known */
    uint32_t safe_for; /* FOREVER if there is none */
} Fact;

#define NO_FACT ((Fact){FOREVER, 0})

/* How much is left to prove that the side to move gets its way, and that it does not. */
typedef struct {
    uint32_t proof, disproof;
} ProofNumbers;

/* A state is known by 96 bits of its hash. */
typedef struct {
    uint64_t check;
    uint32_t place;
    uint32_t pass; /* the last unbounded pass that took the state to be safe; or 0 */
    union {
        Fact fact;
        ProofNumbers numbers; /* under keys of their own */
    };
    uint32_t hint; /* the tag of the move that last decided it */
    uint32_t work; /* the nodes that it took; 0 in an empty record */
} Transposition;

enum { BUCKET_RECORDS = 4 };

typedef struct {
    Budget *budget;
    Block block;
    Transposition *records;
    size_t bucket_count, used;
    size_t most_bytes;
    uint64_t forgotten; /* records that gave way to others; the caller may clear it */
} Transpositions;

/* Makes an empty table, which will take at most half of the budget's free memory. Returns false if there
 * is none. */
bool transpositions_open(Transpositions *table, Budget *budget);

/* Makes it grow now to so many buckets, as far as it may. */
void transpositions_expect(Transpositions *table, size_t bucket_count);

/* Returns the records among which a key's is kept. */
static inline Transposition *transpositions_bucket(const Transpositions *table, WideHash key) {
    return table->records + ((uint32_t)key.high & (table->bucket_count - 1)) * BUCKET_RECORDS;
}

/* Returns the key's record, valid until the next is claimed; or NULL. */
static inline Transposition *transpositions_find(const Transpositions *table, WideHash key) {
    Transposition *bucket = transpositions_bucket(table, key);
    for (int i = 0; i < BUCKET_RECORDS && bucket[i].work; i++)
        if (bucket[i].check == key.low && bucket[i].place == (uint32_t)key.high)
            return &bucket[i];
    return NULL;
}

/* Returns the key's record with `work` more nodes to its credit. A new one holds NO_FACT, and may take
 * the place of the neighbour that took the least work. A table that has been overwritten many times
 * over is too small for its task, and stops the budget. */
Transposition *transpositions_claim(Transpositions *table, WideHash key, uint64_t work);

/* Releases its memory. */
void transpositions_free(Transpositions *table);

#endif
