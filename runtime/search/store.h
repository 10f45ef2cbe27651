/* A set of packed states, numbered from 0 in the order in which they were added. */
#ifndef ABG_SEARCH_STORE_H
#define ABG_SEARCH_STORE_H

#include "runtime/base/set.h"
#include "runtime/search/block.h"

typedef uint32_t StateNumber;
#define NO_STATE UINT32_MAX

/* A packed state, ready to be looked for. */
typedef struct {
    const Word *words;
    uint32_t length;
    uint32_t hash;
} Key;

/* Start with `{.budget = budget}`. */
typedef struct {
    Budget *budget;
    StateNumber count;
    size_t width; /* words a key: the longest so far, to which the others are padded */
    Block keys;
    Block slots; /* each is 0, or a hash in the high half and a number plus 1 in the low */
    size_t slot_count;
} Store;

/* Returns the key of `length` words, which it does not copy. */
Key key_of_words(const Word *words, size_t length);

/* Returns the state's number, adding it if it is new; or NO_STATE if the memory has run out. */
StateNumber store_add(Store *store, const Key *key);

/* Returns the state's number, or NO_STATE. */
StateNumber store_find(const Store *store, const Key *key);

/* A look-up waits for memory twice. Called in this order for a batch of keys, before they are looked
 * up, these let the waits overlap. */
void store_prefetch_slot(const Store *store, const Key *key);
void store_prefetch_key(const Store *store, const Key *key);

/* Returns a state's words, valid until the next is added. */
static inline const Word *store_words(const Store *store, StateNumber number) {
    return (const Word *)store->keys.bytes + (size_t)number * store->width;
}

/* Releases its memory. */
void store_free(Store *store);

#endif
