#include "runtime/search/graph/intake.h"

#include "runtime/search/graph/spill.h"

enum { BATCH_LETTERS = 1024, PREFETCHED_WORDS = 64 };

/* Letters for one shard, which are looked up together. */
typedef struct {
    const Graph *graph;
    uint32_t index;
    Budget *budget;
    size_t count;
    Key keys[BATCH_LETTERS];
    GlobalNumber parents[BATCH_LETTERS];
    uint32_t weights[BATCH_LETTERS];
    StateNumber locals[BATCH_LETTERS];
} Intake;

static bool note_oddity(Shard *shard, Oddity oddity, Budget *budget) {
    if (!block_fit(&shard->oddities, (shard->oddity_count + 1) * sizeof oddity, budget))
        return false;
    ((Oddity *)shard->oddities.bytes)[shard->oddity_count++] = oddity;
    return true;
}

static bool note_moves(const Intake *intake, Shard *shard) {
    const uint32_t usual_weight = (uint32_t)intake->graph->folding.count + 1;
    StateNumber fresh = shard->progress.count;
    for (size_t i = 0; i < intake->count; i++) {
        const Oddity oddity = {intake->locals[i], intake->weights[i]};
        if (oddity.weight != usual_weight && oddity.weight && oddity.number == fresh &&
            !note_oddity(shard, oddity, intake->budget))
            return false;
        fresh += oddity.number == fresh;
        if (intake->parents[i] != NO_GLOBAL_NUMBER &&
            !journal_add(&shard->journal, intake->parents[i], intake->locals[i], intake->budget))
            return false;
    }
    shard->progress.moves += intake->count;
    return block_fit(&shard->vertices, fresh * sizeof(Vertex), intake->budget);
}

static bool note_parents(const Intake *intake, Shard *shard) {
    if (!block_fit(&shard->parents, shard->store.count * sizeof(GlobalNumber), intake->budget))
        return false;
    StateNumber fresh = shard->progress.count;
    for (size_t i = 0; i < intake->count; i++)
        if (intake->locals[i] == fresh)
            ((GlobalNumber *)shard->parents.bytes)[fresh++] = intake->parents[i];
    return true;
}

static bool admit_batch(Intake *intake) {
    const Graph *graph = intake->graph;
    Shard *shard = &graph->shards[intake->index];
    if (!intake->count)
        return true;
    if (graph_number(graph, intake->index, shard->store.count + BATCH_LETTERS) >= NO_GLOBAL_NUMBER)
        return budget_halt(intake->budget, STOP_MEMORY);
    if (!store_add_all(&shard->store, intake->keys, intake->count, intake->locals, intake->budget) ||
        (graph->request.detail == GRAPH_WITH_VALUES && !note_moves(intake, shard)) ||
        (graph->request.detail == GRAPH_WITH_PARENTS && !note_parents(intake, shard)))
        return false;
    ShardProgress progress = shard->progress;
    for (size_t i = 0; i < intake->count; i++) {
        const uint32_t is_new = intake->locals[i] == progress.count;
        progress.between_turns += (uint64_t)is_new * intake->weights[i];
        progress.count += is_new;
    }
    progress.width = (uint32_t)shard->store.width;
    shard->progress = progress;
    intake->count = 0;
    return true;
}

/* The last letters wait in the batch, so the bundle must stay until admit_batch() is called. */
static bool admit_bundle(Intake *intake, Bundle bundle) {
    size_t count = intake->count;
    for (size_t read = 0; read < bundle.length;) {
        __builtin_prefetch(bundle.words + read + PREFETCHED_WORDS);
        const Word heading = bundle.words[read++];
        size_t length = heading % LETTER_FIELD_BOUND;
        uint32_t weight = (heading >> LETTER_FIELD_BITS) % LETTER_FIELD_BOUND;
        if (!length) {
            length = (uint32_t)bundle.words[read];
            weight = (uint32_t)(bundle.words[read++] >> LETTER_LONG_FIELD_BITS);
        }
        intake->keys[count] = key_of_words(bundle.words + read, length);
        intake->parents[count] = heading >> 2 * LETTER_FIELD_BITS;
        intake->weights[count++] = weight;
        read += length;
        if (count == BATCH_LETTERS) {
            intake->count = count;
            if (!admit_batch(intake))
                return false;
            count = 0;
        }
    }
    intake->count = count;
    return true;
}

/* The arrays are too large to be cleared for each shard. */
static void begin(Intake *intake, const Graph *graph, uint32_t index, Budget *budget) {
    intake->graph = graph;
    intake->index = index;
    intake->budget = budget;
    intake->count = 0;
}

static void put_off(const Post *post, uint32_t index, Budget *budget) {
    Shard *shard = &post->graph->shards[index];
    const size_t length = post_words_for(post, index);
    Block letters = {0};
    if (!length || !block_make(&letters, length * sizeof(Word), budget))
        return;
    Word *end = letters.bytes;
    for (uint32_t i = 0; i < post_bundle_count(post); i++) {
        const Bundle bundle = post_bundle(post, index, i);
        if (bundle.length)
            memcpy(end, bundle.words, bundle.length * sizeof(Word));
        end += bundle.length;
    }
    spool_append(&post->graph->overflow, &shard->backlog, letters.bytes, letters.size, 0, budget);
    shard->backlog_words += length;
    block_free(&letters, budget);
}

static void admit_post(void *context, const Worker *worker, uint32_t index) {
    const Post *post = context;
    if (post->graph->shards[index].is_evicted) {
        put_off(post, index, worker->budget);
        return;
    }
    Intake intake;
    begin(&intake, post->graph, index, worker->budget);
    for (uint32_t i = 0; i < post_bundle_count(post); i++) {
        if (i + 1 < post_bundle_count(post))
            __builtin_prefetch(post_bundle(post, index, i + 1).words);
        if (!admit_bundle(&intake, post_bundle(post, index, i)))
            return;
    }
    admit_batch(&intake);
}

void intake_admit(Graph *graph, const Post *post, unsigned threads) {
    graph_run(graph, threads, graph->shard_count, admit_post, (void *)post);
}

static void admit_backlog(void *context, const Worker *worker, uint32_t index) {
    Graph *graph = context;
    Shard *shard = &graph->shards[index];
    Budget *budget = worker->budget;
    if (!shard->backlog.count)
        return;
    Intake intake;
    begin(&intake, graph, index, budget);
    Block letters = {0};
    bool is_going = spill_recall(graph, shard, budget);
    for (size_t i = 0; is_going && i < shard->backlog.count; i++) {
        const Stretch stretch = reel_at(&shard->backlog, i);
        is_going = spool_read(&graph->overflow, stretch, &letters, budget) &&
                   admit_bundle(&intake, (Bundle){letters.bytes, stretch.length / sizeof(Word)}) &&
                   admit_batch(&intake) && budget_check(budget);
    }
    block_free(&letters, budget);
    reel_free(&shard->backlog, budget);
    shard->backlog_words = 0;
    if (is_going)
        spill_evict(graph, shard, budget);
}

void intake_catch_up(Graph *graph) {
    graph_run(graph, spill_threads_for(graph, spill_catching_up_size(graph)), graph->shard_count,
              admit_backlog, graph);
    spool_empty(&graph->overflow);
}
