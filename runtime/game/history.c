#include "runtime/game/history.h"

#include <stdlib.h>

#include "runtime/base/hash.h"

enum { FIRST_CAPACITY = 8, BUCKETS_PER_RECORD = 4 };

/* A word of the state with bytes that are compared. */
typedef struct {
    size_t offset;
    Word mask;
} Part;

/* Records are numbered from 1, so that 0 ends a chain. A chain runs from newest to oldest, so the
 * last record always heads its own. */
typedef struct {
    uint64_t hash;
    size_t older;
} Record;

struct History {
    Part *parts;
    size_t part_count;
    size_t length, capacity;
    Record *records; /* `capacity` + 1 */
    Word *keys;      /* `part_count` words a record; number 0 is the state being looked for */
    size_t *buckets;
};

static Word *key_of(const History *history, size_t number) {
    return history->keys + number * history->part_count;
}

static size_t *bucket_of(const History *history, uint64_t hash) {
    return &history->buckets[hash & (history->capacity * BUCKETS_PER_RECORD - 1)];
}

static void link_record(History *history, size_t number) {
    size_t *bucket = bucket_of(history, history->records[number].hash);
    history->records[number].older = *bucket;
    *bucket = number;
}

static bool grow(History *history, size_t capacity) {
    Record *records = realloc(history->records, (capacity + 1) * sizeof *records);
    if (!records)
        return false;
    history->records = records;
    Word *keys = realloc(history->keys, ((capacity + 1) * history->part_count + 1) * sizeof *keys);
    if (!keys)
        return false;
    history->keys = keys;
    size_t *buckets = calloc(capacity * BUCKETS_PER_RECORD, sizeof *buckets);
    if (!buckets)
        return false;
    free(history->buckets);
    history->buckets = buckets;
    history->capacity = capacity;
    for (size_t number = 1; number <= history->length; number++)
        link_record(history, number);
    return true;
}

static bool find_parts(History *history, const Program *program) {
    const size_t words = program->state_size / sizeof(Word);
    Word *masks = calloc(words, sizeof *masks);
    history->parts = calloc(words, sizeof *history->parts);
    const bool has_memory = masks && history->parts;
    for (uint32_t i = 0; has_memory && i < program->field_count; i++) {
        const Field *field = &program->fields[i];
        if (field->is_compared)
            memset((char *)masks + field->offset, 0xff, (size_t)field->size * field->length);
    }
    for (size_t word = 0; has_memory && word < words; word++)
        if (masks[word])
            history->parts[history->part_count++] = (Part){word * sizeof(Word), masks[word]};
    free(masks);
    return has_memory;
}

History *history_new(const Program *program) {
    History *history = calloc(1, sizeof *history);
    if (history && find_parts(history, program) && grow(history, FIRST_CAPACITY))
        return history;
    history_free(history);
    return NULL;
}

void history_free(History *history) {
    if (!history)
        return;
    free(history->parts);
    free(history->records);
    free(history->keys);
    free(history->buckets);
    free(history);
}

/* Stores the compared part of `state` as the key of this number, and returns its hash. */
static uint64_t store_key(History *history, size_t number, const State *state) {
    Word *key = key_of(history, number);
    for (size_t i = 0; i < history->part_count; i++) {
        Word word;
        memcpy(&word, (const char *)state + history->parts[i].offset, sizeof word);
        key[i] = word & history->parts[i].mask;
    }
    return hash_bytes(key, history->part_count * sizeof *key);
}

bool history_push(History *history, const State *state) {
    if (history->length == history->capacity && !grow(history, 2 * history->capacity))
        return false;
    const size_t number = ++history->length;
    history->records[number].hash = store_key(history, number, state);
    link_record(history, number);
    return true;
}

size_t history_length(const History *history) {
    return history->length;
}

void history_cut(History *history, size_t length) {
    for (; history->length > length; history->length--) {
        const Record *last = &history->records[history->length];
        *bucket_of(history, last->hash) = last->older;
    }
}

int64_t history_count(History *history, const State *state) {
    const uint64_t hash = store_key(history, 0, state);
    const size_t size = history->part_count * sizeof(Word);
    int64_t count = 0;
    for (size_t number = *bucket_of(history, hash); number; number = history->records[number].older)
        if (history->records[number].hash == hash)
            count += memcmp(key_of(history, number), key_of(history, 0), size) == 0;
    return count;
}

static int64_t seen(Machine *machine, const State *state) {
    return history_count(machine->history, state);
}

static void remember(Machine *machine, const State *state) {
    if (!history_push(machine->history, state) && machine->fault == FAULT_NONE)
        machine->fault = FAULT_MEMORY;
}

void history_attach(History *history, Machine *machine) {
    machine->history = history;
    machine->seen = history ? seen : NULL;
    machine->remember = history ? remember : NULL;
}
