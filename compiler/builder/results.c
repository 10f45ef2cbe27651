#include "compiler/builder/results.h"

#include <string.h>

enum { FIRST_CAPACITY = 64 };

static Known *place_of(const Results *results, ResultKey key) {
    uint64_t hash = key.opcode;
    for (int i = 0; i < OPERAND_COUNT; i++)
        hash = (hash + key.operands[i]) * UINT64_C(0x9E3779B97F4A7C15);
    for (size_t number = hash >> 32;; number++) {
        Known *place = &results->places[number & (results->capacity - 1)];
        if (!place->is_used || memcmp(&place->key, &key, sizeof key) == 0)
            return place;
    }
}

const Known *results_find(const Results *results, ResultKey key) {
    const Known *place = results->count ? place_of(results, key) : NULL;
    return place && place->is_used ? place : NULL;
}

static void grow(Results *results, Arena *arena) {
    const Results old = *results;
    results->capacity = old.capacity ? 4 * old.capacity : FIRST_CAPACITY;
    results->places = ARENA_ARRAY(arena, Known, results->capacity);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.places[i].is_used)
            *place_of(results, old.places[i].key) = old.places[i];
}

void results_keep(Results *results, Arena *arena, Known known) {
    if (3 * results->count >= 2 * results->capacity)
        grow(results, arena);
    Known *place = place_of(results, known.key);
    results->count += !place->is_used;
    *place = known;
    place->is_used = true;
}
