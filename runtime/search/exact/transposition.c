#include "runtime/search/exact/transposition.h"

enum {
    BUCKET_BYTES = BUCKET_RECORDS * sizeof(Transposition),
    FIRST_BUCKETS = 256,
    QUICK_GROWTH_BUCKETS = 1 << 17, /* a smaller table grows fourfold, and a larger one doubles */
    RECORDS_BETWEEN_CHECKS = 1 << 14,
    MOST_OVERWRITINGS = 100,
};

/* The block has a bucket to spare, so that each can begin a cache line. */
static bool make_buckets(Transpositions *table, size_t count) {
    if (!block_make(&table->block, (count + 1) * BUCKET_BYTES, table->budget))
        return false;
    char *bytes = table->block.bytes;
    table->records = (Transposition *)(bytes + BUCKET_BYTES - (uintptr_t)bytes % BUCKET_BYTES);
    table->bucket_count = count;
    return true;
}

static size_t free_memory(const Budget *budget) {
    return (budget->memory_limit ? budget->memory_limit : budget_safe_memory()) - budget->memory;
}

bool transpositions_open(Transpositions *table, Budget *budget) {
    *table = (Transpositions){.budget = budget, .most_bytes = free_memory(budget) / 2};
    return make_buckets(table, FIRST_BUCKETS);
}

static Transposition *least_worked(Transposition *bucket) {
    Transposition *least = bucket;
    for (int i = 1; i < BUCKET_RECORDS; i++)
        if (bucket[i].work < least->work)
            least = &bucket[i];
    return least;
}

/* Returns false if the budget runs out first. */
static bool copy_records(Transpositions *larger, const Transpositions *table) {
    for (size_t i = 0; i < table->bucket_count * BUCKET_RECORDS; i++) {
        const Transposition *record = &table->records[i];
        if (record->work)
            *least_worked(transpositions_bucket(larger, (WideHash){.high = record->place})) = *record;
        if ((i + 1) % RECORDS_BETWEEN_CHECKS == 0 && !budget_check(table->budget))
            return false;
    }
    return true;
}

static void grow(Transpositions *table) {
    const size_t room = free_memory(table->budget);
    const size_t most = (table->most_bytes < room ? table->most_bytes : room) / BUCKET_BYTES;
    const bool is_quick = table->bucket_count < QUICK_GROWTH_BUCKETS && 4 * table->bucket_count < most;
    const size_t count = table->bucket_count * (is_quick ? 4 : 2);
    Transpositions larger = *table;
    larger.block = (Block){0};
    if (count >= most) {
        table->most_bytes = 0;
    } else if (make_buckets(&larger, count) && copy_records(&larger, table)) {
        transpositions_free(table);
        *table = larger;
    } else {
        transpositions_free(&larger);
    }
}

void transpositions_expect(Transpositions *table, size_t bucket_count) {
    while (table->bucket_count < bucket_count && table->most_bytes && table->budget->stop == STOP_NONE)
        grow(table);
}

Transposition *transpositions_claim(Transpositions *table, WideHash key, uint64_t work) {
    Transposition *record = transpositions_find(table, key);
    if (!record) {
        const bool is_crowded = 3 * table->used > 2 * table->bucket_count * BUCKET_RECORDS;
        if (is_crowded && table->most_bytes && table->budget->stop == STOP_NONE)
            grow(table);
        record = least_worked(transpositions_bucket(table, key));
        if (!record->work)
            table->used++;
        else if (++table->forgotten > table->bucket_count * BUCKET_RECORDS * MOST_OVERWRITINGS)
            budget_halt(table->budget, STOP_MEMORY);
        *record = (Transposition){.check = key.low, .place = (uint32_t)key.high, .fact = NO_FACT, .work = 1};
    }
    record->work = work < UINT32_MAX - record->work ? record->work + (uint32_t)work : UINT32_MAX;
    return record;
}

void transpositions_free(Transpositions *table) {
    block_free(&table->block, table->budget);
}
