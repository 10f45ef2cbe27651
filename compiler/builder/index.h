/* A hash table from byte strings to numbers, in an arena that has `on_failure`. */
#ifndef ABG_BUILDER_INDEX_H
#define ABG_BUILDER_INDEX_H

#include <stdint.h>

#include "runtime/base/arena.h"

typedef struct IndexSlot IndexSlot;

/* Zero is an empty index. */
typedef struct {
    IndexSlot *slots;
    size_t count, capacity;
} Index;

/* Returns the number kept for `key`, which is 0 for a new one, to read or to write. The key is
 * copied. The address is valid until the next call. */
uint64_t *index_entry(Index *index, Arena *arena, const void *key, size_t length);

#endif
