#include "runtime/game/history.h"

#include <stdlib.h>

#include "runtime/ir/toll.h"

enum { FIRST_CAPACITY = 8, BUCKETS_PER_RECORD = 8 };

/* A word of the state with bytes that are compared. */
typedef struct {
    size_t offset;
    Word mask, factor;
} Part;

/* Record 0 is the state being looked for. The last record always heads its chain. */
struct History {
    Ledger ledger;
    Part *parts;
    size_t part_count;
};

static Word *record_of(const History *history, size_t number) {
    return history->ledger.records + number * (RECORD_KEY + history->part_count);
}

static uint32_t *bucket_of(const History *history, const Word *record) {
    return &history->ledger.buckets[record[RECORD_HASH] >> history->ledger.shift];
}

static void link_record(History *history, size_t number) {
    Word *record = record_of(history, number);
    uint32_t *bucket = bucket_of(history, record);
    record[RECORD_OLDER] = *bucket;
    *bucket = (uint32_t)number;
}

/* The capacity is a power of two. */
static bool grow(History *history, size_t capacity) {
    Ledger *ledger = &history->ledger;
    const size_t words = (capacity + 1) * (RECORD_KEY + history->part_count);
    Word *records = capacity < UINT32_MAX ? realloc(ledger->records, words * sizeof *records) : NULL;
    if (!records)
        return false;
    ledger->records = records;
    uint32_t *buckets = calloc(capacity * BUCKETS_PER_RECORD, sizeof *buckets);
    if (!buckets)
        return false;
    free(ledger->buckets);
    ledger->buckets = buckets;
    ledger->capacity = capacity;
    ledger->shift = WORD_BITS - (uint64_t)__builtin_ctzll(capacity * BUCKETS_PER_RECORD);
    for (size_t number = 1; number <= ledger->length; number++)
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
    for (size_t word = 0; has_memory && word < words; word++) {
        const Part part = {word * sizeof(Word), masks[word], ledger_factor(history->part_count)};
        if (part.mask)
            history->parts[history->part_count++] = part;
    }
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
    free(history->ledger.records);
    free(history->ledger.buckets);
    free(history);
}

/* Stores the key of `state` and its hash in the record of this number, and returns the record. */
static const Word *fill_record(History *history, size_t number, const State *state) {
    Word *record = record_of(history, number);
    const Part *parts = history->parts;
    Word hash = 0;
    for (size_t i = 0, count = history->part_count; i < count; i++) {
        Word word;
        memcpy(&word, (const char *)state + parts[i].offset, sizeof word);
        word &= parts[i].mask;
        hash += word * parts[i].factor;
        record[RECORD_KEY + i] = word;
    }
    record[RECORD_HASH] = hash;
    return record;
}

bool history_push(History *history, const State *state) {
    Ledger *ledger = &history->ledger;
    if (ledger->length == ledger->capacity && !grow(history, 2 * ledger->capacity))
        return false;
    fill_record(history, ++ledger->length, state);
    link_record(history, ledger->length);
    return true;
}

size_t history_length(const History *history) {
    return history->ledger.length;
}

void history_cut(History *history, size_t length) {
    for (; history->ledger.length > length; history->ledger.length--) {
        const Word *last = record_of(history, history->ledger.length);
        *bucket_of(history, last) = (uint32_t)last[RECORD_OLDER];
    }
}

/* `payer` may be NULL. No bound on the code's work covers the length of a chain, so each record costs a toll.
 */
static int64_t count_same(History *history, const State *state, Machine *payer) {
    const Word *sought = fill_record(history, 0, state);
    const size_t size = history->part_count * sizeof(Word);
    int64_t count = 0;
    for (size_t number = *bucket_of(history, sought); number;) {
        if (payer && !toll_pay(payer, RECORD_KEY + (uint32_t)history->part_count))
            break;
        const Word *record = record_of(history, number);
        count += record[RECORD_HASH] == sought[RECORD_HASH] &&
                 memcmp(record + RECORD_KEY, sought + RECORD_KEY, size) == 0;
        number = record[RECORD_OLDER];
    }
    return count;
}

int64_t history_count(History *history, const State *state) {
    return count_same(history, state, NULL);
}

static int64_t seen(Machine *machine, const State *state) {
    return count_same(machine->history, state, machine);
}

static void remember(Machine *machine, const State *state) {
    if (!history_push(machine->history, state) && machine->fault == FAULT_NONE)
        machine->fault = FAULT_MEMORY;
}

void history_attach(History *history, Machine *machine) {
    machine->history = history;
    machine->ledger = history ? &history->ledger : NULL;
    machine->seen = history ? seen : NULL;
    machine->remember = history ? remember : NULL;
}
