/* A set of packed states, numbered from 0 in the order in which they were added. */
#ifndef ABG_SEARCH_GRAPH_STORE_H
#define ABG_SEARCH_GRAPH_STORE_H

#include "runtime/base/set.h"
#include "runtime/search/block.h"

typedef uint32_t StateNumber;
#define NO_STATE UINT32_MAX

/* A packed state, ready to be looked for. */
typedef struct {
    const Word *words;
    uint32_t length; /* 1 or more */
    uint32_t hash;   /* the low half of key_hash() */
} Key;

/* Zero is an empty store. */
typedef struct {
    StateNumber count;
    size_t width; /* words a key: the longest so far, to which the others are padded */
    Block keys;

    /* Each is 0, or a number plus 1 in the bits of `mask` and the rest of the key's hash above them. */
    Block slots;
    uint32_t mask; /* one less than the slots */
} Store;

/* Returns a hash that zero words at the end do not change. A store uses its low half, which leaves the
 * high half to choose among stores. */
static inline uint64_t key_hash(const Word *words, size_t length) {
    uint64_t hash = 0;
    while (length--) {
        hash ^= words[length];
        hash = (hash ^ hash >> 32) * UINT64_C(0x9e3779b97f4a7c15);
        hash = (hash ^ hash >> 29) * UINT64_C(0xbf58476d1ce4e5b9);
        hash ^= hash >> 32;
    }
    return hash;
}

/* Returns the key of `length` words, which it does not copy. */
static inline Key key_of_words(const Word *words, size_t length) {
    return (Key){words, (uint32_t)length, (uint32_t)key_hash(words, length)};
}

/* Returns a state's words, valid until the next is added. */
static inline const Word *store_words(const Store *store, StateNumber number) {
    return (const Word *)store->keys.bytes + (size_t)number * store->width;
}

/* Returns the state's number, adding it if it is new; or NO_STATE if the budget has run out. */
StateNumber store_add(Store *store, const Key *key, Budget *budget);

/* Does the same for many keys, far faster, since their waits for memory overlap. Returns false if the
 * budget runs out. */
bool store_add_all(Store *store, const Key *keys, size_t count, StateNumber *numbers, Budget *budget);

/* Adds `count` new keys of `length` words each. They cannot be found until the slots are made again, so the
 * store should have none. Returns false if the memory runs out. */
bool store_append(Store *store, const Word *words, size_t count, size_t length, Budget *budget);

/* Makes the slots, if they are missing or too few for `more` new keys. They may be released at any time.
 * Returns false if the memory runs out. */
bool store_index(Store *store, size_t more, Budget *budget);

/* Returns about the most memory that a store of so many keys takes. */
size_t store_size_for(size_t count, size_t width);

/* Returns the state's number, or NO_STATE. A store without slots finds nothing. */
StateNumber store_find(const Store *store, const Key *key);

/* Releases its memory, and leaves it empty. */
void store_free(Store *store, Budget *budget);

#endif
