#include "runtime/search/graph/shards.h"

#include <stdlib.h>

/* A round should stay in the processor's cache while the states do. Beyond that a longer one gives each shard
 * more letters for the cost of fetching its slots. */
enum {
    LEAST_ROUND_WORDS = 1 << 19,
    MOST_ROUND_WORDS = 1 << 21,
    WORDS_A_SHARD = 1 << 12,
    STATES_A_ROUND_WORD = 4,
    ROUND_SHARE = 32, /* of the memory */
};

enum { MOST_STINTS = 64 };

bool graph_make_shards(Graph *graph, uint32_t bits) {
    graph->shards = calloc_apart((size_t)1 << bits, sizeof(Shard));
    if (!graph->shards)
        return budget_halt(graph->budget, STOP_MEMORY);
    graph->shard_bits = bits;
    graph->shard_count = 1U << bits;
    return true;
}

void graph_free_shards(Graph *graph) {
    Budget *budget = graph->budget;
    for (Shard *shard = graph->shards; shard && shard < graph->shards + graph->shard_count; shard++) {
        store_free(&shard->store, budget);
        journal_free(&shard->journal, budget);
        block_free(&shard->vertices, budget);
        block_free(&shard->parents, budget);
        block_free(&shard->oddities, budget);
        block_free(&shard->window, budget);
        reel_free(&shard->keys, budget);
        reel_free(&shard->journals, budget);
        reel_free(&shard->backlog, budget);
    }
    free(graph->shards);
    graph->shards = NULL;
    graph->shard_count = 0;
}

/* The tasks are cut into stints. A thread begins with its own, so that a shard mostly stays in one core's
 * cache, and then helps with the others. */
typedef struct {
    GraphTask *task;
    void *context;
    uint32_t count, stint_count;
    atomic_uint taken[MOST_STINTS];
} Tasks;

static void take_tasks(void *context, const Worker *worker) {
    Tasks *tasks = context;
    if (!budget_check(worker->budget))
        return;
    for (uint32_t i = 0; i < tasks->stint_count; i++) {
        const uint32_t stint = (worker->index + i) % tasks->stint_count;
        const uint32_t first = stint * tasks->count / tasks->stint_count;
        const uint32_t end = (stint + 1) * tasks->count / tasks->stint_count;
        for (uint32_t index = 0;
             budget_spend(worker->budget, 0) && (index = first + tasks->taken[stint]++) < end;)
            tasks->task(tasks->context, worker, index);
    }
}

void graph_run(const Graph *graph, unsigned threads, uint32_t count, GraphTask *task, void *context) {
    threads = threads < count ? threads : count;
    Tasks tasks = {task, context, count, threads < MOST_STINTS ? threads : MOST_STINTS, {0}};
    threads_run(threads, graph->budget, take_tasks, &tasks);
}

size_t graph_round_words(const Graph *graph, uint64_t states) {
    size_t words = states / graph->ranks / STATES_A_ROUND_WORD;
    words = words < LEAST_ROUND_WORDS  ? LEAST_ROUND_WORDS
            : words > MOST_ROUND_WORDS ? MOST_ROUND_WORDS
                                       : words;
    const size_t for_shards = (size_t)WORDS_A_SHARD * graph->shard_count;
    if (words < for_shards)
        words = for_shards;
    /* Letters between ranks are copied to be sent, and again on arrival. */
    const size_t affordable =
        graph->budget->memory_limit / sizeof(Word) / ROUND_SHARE / (graph->cluster ? 3 : 1);
    return affordable && affordable < words ? affordable : words;
}
