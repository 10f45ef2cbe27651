#include "compiler/builder/index.h"

#include <string.h>

#include "runtime/base/hash.h"

struct IndexSlot {
    const void *key;
    uint32_t length, hash;
    uint64_t number;
};

static IndexSlot *find(const Index *index, const void *key, size_t length, uint32_t hash) {
    for (size_t place = hash;; place++) {
        IndexSlot *slot = &index->slots[place & (index->capacity - 1)];
        if (!slot->key || (slot->hash == hash && slot->length == length && !memcmp(slot->key, key, length)))
            return slot;
    }
}

static void grow(Index *index, Arena *arena) {
    const Index old = *index;
    index->capacity = old.capacity ? 4 * old.capacity : 64;
    index->slots = ARENA_ARRAY(arena, IndexSlot, index->capacity);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].key)
            *find(index, old.slots[i].key, old.slots[i].length, old.slots[i].hash) = old.slots[i];
}

uint64_t *index_entry(Index *index, Arena *arena, const void *key, size_t length) {
    if (2 * index->count >= index->capacity)
        grow(index, arena);
    const uint32_t hash = (uint32_t)hash_bytes(key, length);
    IndexSlot *slot = find(index, key, length, hash);
    if (!slot->key) {
        *slot = (IndexSlot){arena_copy(arena, key, length, 1), (uint32_t)length, hash, 0};
        index->count++;
    }
    return &slot->number;
}
