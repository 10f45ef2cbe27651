#include "runtime/search/graph/store.h"

enum { FIRST_SLOT_COUNT = 256, GUESSED_SLOTS = 4, LOOK_AHEAD = 16 };

static uint32_t *slot_at(const Store *store, uint32_t place) {
    return (uint32_t *)store->slots.bytes + (place & store->mask);
}

static StateNumber number_in(const Store *store, uint32_t slot) {
    return (slot & store->mask) - 1;
}

/* Returns the first place from `place` on that is empty or may hold a key with this hash. */
static inline uint32_t next_candidate(const Store *store, uint32_t place, uint32_t hash) {
    while (*slot_at(store, place) && (*slot_at(store, place) ^ hash) > store->mask)
        place++;
    return place;
}

/* No key begins with another, so there is no need to look at the padding. */
static inline bool has_key(const Store *store, StateNumber number, const Key *key) {
    if (key->length > store->width)
        return false;
    const Word *words = store_words(store, number);
    Word difference = words[0] ^ key->words[0];
    for (uint32_t i = 1; i < key->length; i++)
        difference |= words[i] ^ key->words[i];
    return !difference;
}

/* Returns the key's slot, or the empty one where it would go. */
static inline uint32_t *slot_of(const Store *store, const Key *key) {
    for (uint32_t place = key->hash;; place++) {
        place = next_candidate(store, place, key->hash);
        uint32_t *slot = slot_at(store, place);
        if (!*slot || has_key(store, number_in(store, *slot), key))
            return slot;
    }
}

static uint32_t hash_of(const Store *store, StateNumber number) {
    return (uint32_t)key_hash(store_words(store, number), store->width);
}

static void fill_slots(Store *store) {
    uint32_t hashes[LOOK_AHEAD];
    for (size_t fetched = 0; fetched < (size_t)store->count + LOOK_AHEAD; fetched++) {
        uint32_t *hash = &hashes[fetched % LOOK_AHEAD];
        if (fetched >= LOOK_AHEAD) {
            uint32_t place = *hash;
            while (*slot_at(store, place))
                place++;
            *slot_at(store, place) = (*hash & ~store->mask) | (uint32_t)(fetched - LOOK_AHEAD + 1);
        }
        if (fetched < store->count) {
            *hash = hash_of(store, (StateNumber)fetched);
            __builtin_prefetch(slot_at(store, *hash), 1);
        }
    }
}

static size_t slots_for(size_t count) {
    size_t slot_count = FIRST_SLOT_COUNT;
    while (count > slot_count / 4 * 3)
        slot_count *= 2;
    return slot_count;
}

size_t store_size_for(size_t count, size_t width) {
    return count * width * sizeof(Word) / 4 * 5 + slots_for(count) * sizeof(uint32_t);
}

/* The slots are made again from the keys, so the old ones can go first. */
bool store_index(Store *store, size_t more, Budget *budget) {
    if (store->slots.bytes && store->count + more <= ((size_t)store->mask + 1) / 4 * 3)
        return true;
    const size_t slot_count = slots_for(store->count + more);
    if (slot_count - 1 > UINT32_MAX)
        return budget_halt(budget, STOP_MEMORY);
    block_free(&store->slots, budget);
    if (!block_make(&store->slots, slot_count * sizeof(uint32_t), budget))
        return false;
    store->mask = (uint32_t)(slot_count - 1);
    /* A fresh page that is read before it is written is mapped twice, and that interrupts every thread. */
    memset(store->slots.bytes, 0, slot_count * sizeof(uint32_t));
    fill_slots(store);
    return true;
}

static void write_padded(Word *place, size_t width, const Word *words, size_t length) {
    memmove(place, words, length * sizeof *place);
    memset(place + length, 0, (width - length) * sizeof *place);
}

bool store_append(Store *store, const Word *words, size_t count, size_t length, Budget *budget) {
    const size_t width = length > store->width ? length : store->width;
    if (!block_fit(&store->keys, (store->count + count) * width * sizeof(Word), budget))
        return false;
    Word *keys = store->keys.bytes;
    for (size_t number = store->count; width > store->width && number--;)
        write_padded(keys + number * width, width, keys + number * store->width, store->width);
    store->width = width;
    Word *end = keys + (size_t)store->count * width;
    if (length == width)
        memcpy(end, words, count * width * sizeof(Word));
    for (size_t i = 0; length < width && i < count; i++)
        write_padded(end + i * width, width, words + i * length, length);
    store->count += (StateNumber)count;
    return true;
}

static inline bool append_key(Store *store, const Key *key, Budget *budget) {
    if (key->length > 1 || store->width != 1 || ((size_t)store->count + 1) * sizeof(Word) > store->keys.size)
        return store_append(store, key->words, 1, key->length, budget);
    ((Word *)store->keys.bytes)[store->count++] = *key->words;
    return true;
}

/* Returns the number in the first few slots that a key with this hash is likeliest to have, or NO_STATE.
 * Which slot that is cannot be predicted, so there is no branch. */
static inline StateNumber guess_number(const Store *store, uint32_t hash) {
    uint32_t found = 0;
#pragma GCC unroll 4
    for (uint32_t step = GUESSED_SLOTS; step--;) {
        const uint32_t slot = *slot_at(store, hash + step);
        found = (slot ^ hash) <= store->mask ? slot : found;
    }
    return number_in(store, found);
}

/* Makes `*number`, which is a guess, the key's number. */
static inline bool confirm(Store *store, const Key *key, StateNumber *number, Budget *budget) {
    if (*number != NO_STATE && has_key(store, *number, key))
        return true;
    uint32_t *slot = slot_of(store, key);
    if (!*slot) {
        if (!append_key(store, key, budget))
            return false;
        *slot = (key->hash & ~store->mask) | store->count;
    }
    *number = number_in(store, *slot);
    return true;
}

/* A look-up waits for a slot and then for a key, so three are under way at once, some way apart. An index
 * that would be negative wraps round beyond the count. */
bool store_add_all(Store *store, const Key *keys, size_t count, StateNumber *numbers, Budget *budget) {
    if (!store_index(store, count, budget))
        return false;
    for (size_t fetched = 0; fetched < count + LOOK_AHEAD + LOOK_AHEAD; fetched++) {
        const size_t guessed = fetched - LOOK_AHEAD;
        const size_t confirmed = guessed - LOOK_AHEAD;
        if (fetched < count) {
            __builtin_prefetch(slot_at(store, keys[fetched].hash));
            __builtin_prefetch(slot_at(store, keys[fetched].hash + GUESSED_SLOTS - 1));
        }
        if (guessed < count) {
            numbers[guessed] = guess_number(store, keys[guessed].hash);
            if (numbers[guessed] != NO_STATE)
                __builtin_prefetch(store_words(store, numbers[guessed]));
        }
        if (confirmed < count && !confirm(store, &keys[confirmed], &numbers[confirmed], budget))
            return false;
    }
    return true;
}

StateNumber store_add(Store *store, const Key *key, Budget *budget) {
    StateNumber number = NO_STATE;
    store_add_all(store, key, 1, &number, budget);
    return number;
}

StateNumber store_find(const Store *store, const Key *key) {
    return store->slots.bytes ? number_in(store, *slot_of(store, key)) : NO_STATE;
}

void store_free(Store *store, Budget *budget) {
    block_free(&store->keys, budget);
    block_free(&store->slots, budget);
    *store = (Store){0};
}
