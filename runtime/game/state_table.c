#include "runtime/game/state_table.h"

#include <stdlib.h>

#include "runtime/game/state.h"

enum { VALUE_WORD, TAG_WORD, HEAD_WORDS, FIRST_CAPACITY = 16, MOST_ENTRIES = 1 << 30, HASH_SHIFT = 32 };
#define GOLDEN_RATIO UINT64_C(0x9e3779b97f4a7c15)

static size_t entry_words(const StateTable *table) {
    return HEAD_WORDS + table->program->identity_size / sizeof(Word);
}

static Word *entry_at(const StateTable *table, uint32_t number) {
    return table->entries + number * entry_words(table);
}

static size_t bytes_for(const StateTable *table, size_t capacity) {
    return capacity * (entry_words(table) + 2) * sizeof(Word);
}

static uint32_t hash_of(const StateTable *table, const State *state, uint64_t tag) {
    return (uint32_t)((state_hash(table->program, state) + tag * GOLDEN_RATIO) >> HASH_SHIFT);
}

/* Returns the state's slot, or the empty one where it belongs. */
static uint64_t *slot_of(const StateTable *table, const State *state, uint64_t tag, uint32_t hash) {
    const size_t mask = 2 * (size_t)table->capacity - 1;
    for (size_t place = hash & mask;; place = (place + 1) & mask) {
        uint64_t *slot = &table->slots[place];
        if (!*slot)
            return slot;
        const Word *entry = entry_at(table, (uint32_t)*slot - 1);
        if (*slot >> HASH_SHIFT == hash && entry[TAG_WORD] == tag &&
            memcmp(entry + HEAD_WORDS, state, table->program->identity_size) == 0)
            return slot;
    }
}

static bool grow(StateTable *table) {
    const size_t capacity = table->capacity ? 2 * (size_t)table->capacity : FIRST_CAPACITY;
    const size_t more = bytes_for(table, capacity - table->capacity);
    if (capacity > MOST_ENTRIES || !budget_reserve(table->budget, more))
        return budget_halt(table->budget, STOP_MEMORY);
    uint64_t *slots = calloc(2 * capacity, sizeof *slots);
    Word *entries = slots ? realloc(table->entries, capacity * entry_words(table) * sizeof(Word)) : NULL;
    if (!entries) {
        free(slots);
        budget_release(table->budget, more);
        return budget_halt(table->budget, STOP_MEMORY);
    }
    const size_t mask = 2 * capacity - 1;
    for (size_t old = 0; old < 2 * (size_t)table->capacity; old++) {
        if (!table->slots[old])
            continue;
        size_t place = table->slots[old] >> HASH_SHIFT & mask;
        while (slots[place])
            place = (place + 1) & mask;
        slots[place] = table->slots[old];
    }
    free(table->slots);
    table->slots = slots;
    table->entries = entries;
    table->capacity = (uint32_t)capacity;
    return true;
}

uint32_t state_table_find(const StateTable *table, const State *state, uint64_t tag) {
    return table->count ? (uint32_t)*slot_of(table, state, tag, hash_of(table, state, tag)) - 1 : NO_ENTRY;
}

uint32_t state_table_add(StateTable *table, const State *state, uint64_t tag) {
    if (table->count == table->capacity && !grow(table))
        return NO_ENTRY;
    const uint32_t hash = hash_of(table, state, tag);
    uint64_t *slot = slot_of(table, state, tag, hash);
    if (!*slot) {
        Word *entry = entry_at(table, table->count++);
        entry[VALUE_WORD] = 0;
        entry[TAG_WORD] = tag;
        memcpy(entry + HEAD_WORDS, state, table->program->identity_size);
        *slot = (uint64_t)hash << HASH_SHIFT | table->count;
    }
    return (uint32_t)*slot - 1;
}

uint64_t *state_table_value(const StateTable *table, uint32_t number) {
    return entry_at(table, number) + VALUE_WORD;
}

void state_table_fetch(const StateTable *table, uint32_t number, State *state) {
    memcpy(state, entry_at(table, number) + HEAD_WORDS, table->program->identity_size);
}

void state_table_free(StateTable *table) {
    if (table->capacity)
        budget_release(table->budget, bytes_for(table, table->capacity));
    free(table->entries);
    free(table->slots);
    *table = (StateTable){.program = table->program, .budget = table->budget};
}
