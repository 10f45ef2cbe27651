#include "runtime/search/store.h"

#include "runtime/base/hash.h"

enum { FIRST_SLOT_COUNT = 1024, HALF_BITS = 32 };

Key key_of_words(const Word *words, size_t length) {
    return (Key){words, (uint32_t)length, (uint32_t)hash_bytes(words, length * sizeof *words)};
}

/* Slots are in the order of their hashes, so a growing table is rebuilt in one pass, without keys. */
static size_t home_of(uint32_t hash, size_t slot_count) {
    return (size_t)((uint64_t)hash * slot_count >> HALF_BITS);
}

static uint32_t hash_in(uint64_t slot) {
    return (uint32_t)(slot >> HALF_BITS);
}

static StateNumber number_in(uint64_t slot) {
    return (StateNumber)slot - 1;
}

/* Returns the first place from `place` on that is empty or has this hash. */
static size_t next_candidate(const Store *store, size_t place, uint32_t hash) {
    const uint64_t *slots = store->slots.bytes;
    for (;; place++) {
        place &= store->slot_count - 1;
        if (!slots[place] || hash_in(slots[place]) == hash)
            return place;
    }
}

/* No key begins with another, so there is no need to look at the padding. */
static bool has_key(const Store *store, StateNumber number, const Key *key) {
    if (key->length > store->width)
        return false;
    const Word *words = store_words(store, number);
    Word difference = 0;
    for (uint32_t i = 0; i < key->length; i++)
        difference |= words[i] ^ key->words[i];
    return !difference;
}

/* Returns the key's slot, or the empty one where it would go. */
static uint64_t *slot_of(const Store *store, const Key *key) {
    uint64_t *slots = store->slots.bytes;
    size_t place = next_candidate(store, home_of(key->hash, store->slot_count), key->hash);
    while (slots[place] && !has_key(store, number_in(slots[place]), key))
        place = next_candidate(store, place + 1, key->hash);
    return &slots[place];
}

static bool grow_table(Store *store) {
    const size_t slot_count = store->slot_count ? 2 * store->slot_count : FIRST_SLOT_COUNT;
    Block grown = {0};
    if ((uint64_t)slot_count > (uint64_t)1 << HALF_BITS)
        return budget_halt(store->budget, STOP_MEMORY);
    if (!block_make(&grown, slot_count * sizeof(uint64_t), store->budget))
        return false;
    const uint64_t *old = store->slots.bytes;
    uint64_t *slots = grown.bytes;
    for (size_t i = 0; i < store->slot_count; i++) {
        if (!old[i])
            continue;
        size_t place = home_of(hash_in(old[i]), slot_count);
        while (slots[place])
            place = (place + 1) & (slot_count - 1);
        slots[place] = old[i];
    }
    block_free(&store->slots, store->budget);
    store->slots = grown;
    store->slot_count = slot_count;
    return true;
}

static void write_padded(Word *place, size_t width, const Word *words, size_t length) {
    memmove(place, words, length * sizeof *place);
    memset(place + length, 0, (width - length) * sizeof *place);
}

static bool append_key(Store *store, const Key *key) {
    const size_t width = key->length > store->width ? key->length : store->width;
    if (!block_fit(&store->keys, ((size_t)store->count + 1) * width * sizeof(Word), store->budget))
        return false;
    Word *keys = store->keys.bytes;
    for (size_t number = store->count; width > store->width && number--;)
        write_padded(keys + number * width, width, keys + number * store->width, store->width);
    store->width = width;
    write_padded(keys + (size_t)store->count * width, width, key->words, key->length);
    return true;
}

StateNumber store_add(Store *store, const Key *key) {
    if (store->count >= store->slot_count / 4 * 3 && !grow_table(store))
        return NO_STATE;
    uint64_t *slot = slot_of(store, key);
    if (!*slot && append_key(store, key))
        *slot = (uint64_t)key->hash << HALF_BITS | ++store->count;
    return number_in(*slot);
}

StateNumber store_find(const Store *store, const Key *key) {
    return store->count ? number_in(*slot_of(store, key)) : NO_STATE;
}

void store_prefetch_slot(const Store *store, const Key *key) {
    if (store->count)
        __builtin_prefetch((const uint64_t *)store->slots.bytes + home_of(key->hash, store->slot_count));
}

void store_prefetch_key(const Store *store, const Key *key) {
    if (!store->count)
        return;
    const uint64_t *slots = store->slots.bytes;
    const uint64_t slot = slots[next_candidate(store, home_of(key->hash, store->slot_count), key->hash)];
    if (slot)
        __builtin_prefetch(store_words(store, number_in(slot)));
}

void store_free(Store *store) {
    block_free(&store->keys, store->budget);
    block_free(&store->slots, store->budget);
    *store = (Store){.budget = store->budget};
}
