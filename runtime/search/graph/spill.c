#include "runtime/search/graph/spill.h"

enum {
    UNCOUNTED_SHARE = 8, /* of the memory, for the program, its code and what the allocator holds back */
    JOURNAL_SHARE = 32,  /* journals that take less are not worth writing */
    WINDOW_SHARE = 64,   /* for a stretch of keys in every shard */
    LONGEST_KEY_STRETCH = 1 << 20,
    BYTES_A_JOURNALLED_MOVE = 8, /* with its copy on the way to the log */
    THREADS_PROVIDED_FOR = 4,
};

static size_t ceiling(const Graph *graph) {
    return graph->budget->memory_limit - graph->budget->memory_limit / UNCOUNTED_SHARE;
}

bool spill_is_needed(const Graph *graph, size_t more) {
    return graph->spill_folder && graph->budget->memory_limit &&
           graph->budget->memory + more > ceiling(graph);
}

/* A checkpoint's log is open from the start. */
bool spill_open(Graph *graph) {
    return (graph->log.is_open || spool_open_temporary(&graph->log, graph->spill_folder, graph->budget)) &&
           (graph->overflow.is_open ||
            spool_open_temporary(&graph->overflow, graph->spill_folder, graph->budget));
}

static bool log_keys(Graph *graph, Shard *shard, Budget *budget) {
    const size_t affordable = graph->budget->memory_limit / WINDOW_SHARE / graph->shard_count;
    const size_t bytes = affordable && affordable < LONGEST_KEY_STRETCH ? affordable : LONGEST_KEY_STRETCH;
    const Store *store = &shard->store;
    while (shard->logged < store->count) {
        const size_t most = bytes / sizeof(Word) / store->width + 1;
        const size_t count = store->count - shard->logged < most ? store->count - shard->logged : most;
        if (!spool_append(&graph->log, &shard->keys, store_words(store, shard->logged),
                          count * store->width * sizeof(Word), store->width, budget))
            return false;
        shard->logged += (StateNumber)count;
    }
    return true;
}

static bool log_journal(Graph *graph, Shard *shard, Budget *budget) {
    Block stored = {0};
    size_t length = 0;
    const bool is_logged =
        journal_write(&shard->journal, &stored, &length, budget) &&
        (!length || spool_append(&graph->log, &shard->journals, stored.bytes, length, 0, budget));
    block_free(&stored, budget);
    journal_free(&shard->journal, budget);
    return is_logged;
}

bool spill_log(Graph *graph, Shard *shard, Budget *budget) {
    return log_keys(graph, shard, budget) && log_journal(graph, shard, budget);
}

bool spill_evict(Graph *graph, Shard *shard, Budget *budget) {
    block_free(&shard->store.slots, budget);
    if (!log_keys(graph, shard, budget))
        return false;
    store_free(&shard->store, budget);
    shard->is_evicted = true;
    return log_journal(graph, shard, budget);
}

static StateNumber keys_in(Stretch stretch) {
    return (StateNumber)(stretch.length / sizeof(Word) / stretch.label);
}

bool spill_recall(Graph *graph, Shard *shard, Budget *budget) {
    Store *store = &shard->store;
    Block words = {0};
    store->width = shard->progress.width;
    bool is_read = block_make(&store->keys, shard->logged * store->width * sizeof(Word), budget);
    for (size_t i = 0; is_read && i < shard->keys.count; i++) {
        const Stretch stretch = reel_at(&shard->keys, i);
        is_read = spool_read(&graph->log, stretch, &words, budget) &&
                  store_append(store, words.bytes, keys_in(stretch), stretch.label, budget);
    }
    block_free(&words, budget);
    if (!is_read)
        store_free(store, budget);
    shard->is_evicted = !is_read;
    return is_read;
}

bool spill_make_room(Graph *graph, size_t more) {
    for (uint32_t index = graph->shard_count; index-- && spill_is_needed(graph, more);) {
        Shard *shard = &graph->shards[index];
        if (!shard->is_evicted && !(spill_open(graph) && spill_evict(graph, shard, graph->budget)))
            return false;
    }
    return true;
}

/* At most about so many letters are in these words. */
static size_t letters_in(const Shard *shard, size_t words) {
    return words / (1 + (shard->progress.width ? shard->progress.width : 1));
}

/* A backlog may be as long as its shard, which can then double. */
size_t spill_catching_up_size(const Graph *graph) {
    size_t most = 0;
    for (const Shard *shard = graph->shards; shard < graph->shards + graph->shard_count; shard++) {
        const size_t count = shard->progress.count;
        const size_t size =
            store_size_for(2 * count, shard->progress.width) +
            (graph->request.detail == GRAPH_WITH_VALUES ? count * BYTES_A_JOURNALLED_MOVE : 0);
        most = size > most ? size : most;
    }
    return most;
}

bool spill_is_behind(const Graph *graph) {
    for (const Shard *shard = graph->shards; shard < graph->shards + graph->shard_count; shard++)
        if (letters_in(shard, shard->backlog_words) > shard->progress.count)
            return true;
    return false;
}

unsigned spill_threads_for(const Graph *graph, size_t bytes) {
    unsigned threads = graph->request.threads;
    while (threads > 1 && spill_is_needed(graph, threads * bytes))
        threads--;
    return threads;
}

static size_t shortfall(size_t wanted, size_t held) {
    return wanted > held ? wanted - held : 0;
}

/* Returns by how much a shard's memory may grow with these words and its backlog. */
static size_t growth_of(const Graph *graph, const Shard *shard, size_t words) {
    const size_t letters = letters_in(shard, words + shard->backlog_words);
    const size_t count = shard->progress.count + letters;
    size_t growth = 0;
    if (graph->request.detail == GRAPH_WITH_VALUES)
        growth += shortfall(count * sizeof(Vertex) / 4 * 5, shard->vertices.size);
    if (shard->is_evicted)
        return growth;
    const Store *store = &shard->store;
    return growth + shortfall(store_size_for(count, store->width), store->keys.size + store->slots.size);
}

bool spill_prepare_for(Graph *graph, const Post *post, size_t round_words) {
    if (!graph->overflow.is_open && !spill_is_needed(graph, 2 * graph->budget->memory))
        return true;
    const unsigned threads = graph->request.threads;
    size_t more =
        round_words * sizeof(Word) +
        spill_catching_up_size(graph) * (threads < THREADS_PROVIDED_FOR ? threads : THREADS_PROVIDED_FOR);
    size_t journals = 0;
    for (uint32_t index = 0; index < graph->shard_count; index++) {
        more += growth_of(graph, &graph->shards[index], post_words_for(post, index));
        journals += journal_size(&graph->shards[index].journal);
    }
    if (!spill_is_needed(graph, more + journals / 4))
        return true;
    if (!spill_open(graph))
        return false;
    for (uint32_t index = 0; journals > ceiling(graph) / JOURNAL_SHARE && index < graph->shard_count; index++)
        if (!log_journal(graph, &graph->shards[index], graph->budget))
            return false;
    for (uint32_t index = graph->shard_count; index-- && spill_is_needed(graph, more);) {
        Shard *shard = &graph->shards[index];
        const size_t words = post_words_for(post, index);
        more -= growth_of(graph, shard, words);
        if (!shard->is_evicted && !spill_evict(graph, shard, graph->budget))
            return false;
        more += growth_of(graph, shard, words);
    }
    blocks_give_back();
    return true;
}

const Word *spill_key(Graph *graph, Shard *shard, StateNumber local, Budget *budget) {
    if (local < shard->window_start || local >= shard->window_end) {
        size_t i = shard->keys.count;
        StateNumber start = shard->logged;
        while (start > local)
            start -= keys_in(reel_at(&shard->keys, --i));
        const Stretch stretch = reel_at(&shard->keys, i);
        shard->window_end = 0;
        if (!spool_read(&graph->log, stretch, &shard->window, budget))
            return NULL;
        shard->window_start = start;
        shard->window_end = start + keys_in(stretch);
        shard->window_width = stretch.label;
    }
    return (const Word *)shard->window.bytes + (local - shard->window_start) * shard->window_width;
}
