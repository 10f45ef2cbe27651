/* Retrograde analysis of a graph, in rounds. A shard holds the moves into its states, and when one of those
 * is won it posts the news to the shards of the sources. The wins of one length are a level: all are told
 * before any that is longer, so the order within a level does not matter. */
#include <stdlib.h>

#include "runtime/search/graph/saving.h"
#include "runtime/search/graph/spill.h"

enum {
    BIN_WORDS = BIN_TARGETS / WORD_BITS,
    NEWS_BITS = 2, /* a letter is a state's number in its shard, and a verdict below it */
    PREFETCHED_LETTERS = 16,
    BYTES_A_SORTED_MOVE = 6,
    LEAST_SHARED_WINS = 4096,
    LEAST_GIVEN_BACK = 8 << 20,
};

/* Won states whose sources have yet to hear of it. */
typedef struct {
    Block members; /* a bit for each state */
    Block counts;  /* by bin */
    uint64_t count;
} Agenda;

/* What a shard needs for this stage. */
typedef struct {
    alignas(APART) Edges edges;
    Reel spilled; /* if the edges are on disk, the starts and the sources of each bin in turn */
    Agenda present, next;
} Desk;

typedef struct {
    Graph *graph;
    Desk *desks;
    Post post;
    GlobalNumber source_bound;
    uint32_t kept_count; /* the shards before this one keep their edges in memory */
    size_t quota;        /* the letters that a thread posts in a round */
    atomic_uint next_index;
} Analysis;

static size_t bin_count(const Shard *shard) {
    return shard->progress.count / BIN_TARGETS + 1;
}

static bool agenda_make(Agenda *agenda, const Shard *shard, Budget *budget) {
    return block_make(&agenda->members, (shard->progress.count / WORD_BITS + 1) * sizeof(Word), budget) &&
           block_make(&agenda->counts, bin_count(shard) * sizeof(uint32_t), budget);
}

static inline void agenda_add(Agenda *agenda, StateNumber local) {
    ((Word *)agenda->members.bytes)[local / WORD_BITS] |= (Word)1 << local % WORD_BITS;
    ((uint32_t *)agenda->counts.bytes)[local / BIN_TARGETS]++;
    agenda->count++;
}

static void agenda_free(Agenda *agenda, Budget *budget) {
    block_free(&agenda->members, budget);
    block_free(&agenda->counts, budget);
}

static bool read_journals(Graph *graph, const Shard *shard, Journal *journals, Budget *budget) {
    Block stored = {0};
    bool is_read = true;
    for (size_t i = 0; is_read && i < shard->journals.count; i++) {
        const Stretch stretch = reel_at(&shard->journals, i);
        is_read = spool_read(&graph->log, stretch, &stored, budget) &&
                  (journal_read(&journals[i], stored.bytes, stretch.length, shard->progress.count, budget) ||
                   (budget->stop == STOP_NONE && spool_reject(&graph->log, budget)));
    }
    block_free(&stored, budget);
    return is_read;
}

static bool sort_moves(const Analysis *analysis, Shard *shard, Edges *edges, Budget *budget) {
    const size_t count = shard->journals.count + 1;
    Journal *journals = calloc(count, sizeof *journals);
    if (!journals)
        return budget_halt(budget, STOP_MEMORY);
    journals[count - 1] = shard->journal;
    shard->journal = (Journal){0};
    const bool is_sorted =
        read_journals(analysis->graph, shard, journals, budget) &&
        edges_reverse(edges, journals, count, shard->progress.count, analysis->source_bound, 1, budget);
    for (size_t i = 0; i < count; i++)
        journal_free(&journals[i], budget);
    free(journals);
    return is_sorted;
}

static void spill_edges(Graph *graph, Desk *desk, Budget *budget) {
    const EdgeBin *bins = desk->edges.bins.bytes;
    for (size_t i = 0; i < desk->edges.bin_count && budget->stop == STOP_NONE; i++)
        if (spool_append(&graph->overflow, &desk->spilled, bins[i].starts.bytes, bins[i].starts.size, 0,
                         budget))
            spool_append(&graph->overflow, &desk->spilled, bins[i].sources.bytes, bins[i].sources.size, 0,
                         budget);
    edges_free(&desk->edges, budget);
}

/* A win in the middle of a turn was told within the level that found it. */
static void prepare_shard(void *context, const Worker *worker, uint32_t index) {
    const Analysis *analysis = context;
    Graph *graph = analysis->graph;
    Shard *shard = &graph->shards[index];
    Desk *desk = &analysis->desks[index];
    if (!sort_moves(analysis, shard, &desk->edges, worker->budget) ||
        !agenda_make(&desk->present, shard, worker->budget) ||
        !agenda_make(&desk->next, shard, worker->budget))
        return;
    if (index >= analysis->kept_count)
        spill_edges(graph, desk, worker->budget);
    const Vertex *vertices = shard_vertices(shard);
    for (StateNumber local = 0; local < shard->progress.count; local++)
        if (vertex_is_won(vertices[local]) && vertices[local].number == graph->turns &&
            !vertices[local].is_mid_turn)
            agenda_add(&desk->present, local);
}

static size_t sorted_size(const Analysis *analysis, const Shard *shard) {
    return shard->progress.moves * edges_source_size(analysis->source_bound) +
           shard->progress.count * sizeof(uint32_t);
}

/* The keys are not needed until the end, so they go to disk before any edges do. */
static bool plan_memory(Analysis *analysis, size_t *busiest) {
    Graph *graph = analysis->graph;
    size_t edges = 0;
    size_t journals = 0;
    size_t more = 4 * analysis->quota * graph->request.threads * sizeof(Word);
    for (Shard *shard = graph->shards; shard < graph->shards + graph->shard_count; shard++) {
        block_free(&shard->store.slots, graph->budget);
        block_free(&shard->window, graph->budget);
        shard->window_end = 0;
        const size_t size = sorted_size(analysis, shard) + shard->progress.moves * BYTES_A_SORTED_MOVE;
        *busiest = size > *busiest ? size : *busiest;
        edges += sorted_size(analysis, shard);
        journals += journal_size(&shard->journal);
        more += shard->progress.count / 4;
    }
    more += *busiest * spill_threads_for(graph, 2 * *busiest);
    if (!spill_make_room(graph, more + (edges > journals ? edges - journals : 0)))
        return false;
    if (graph->budget->memory > LEAST_GIVEN_BACK)
        blocks_give_back();
    for (; analysis->kept_count < graph->shard_count; analysis->kept_count++) {
        const Shard *shard = &graph->shards[analysis->kept_count];
        const size_t freed = journal_size(&shard->journal);
        more += sorted_size(analysis, shard) > freed ? sorted_size(analysis, shard) - freed : 0;
        if (spill_is_needed(graph, more))
            return spill_open(graph);
    }
    return true;
}

static bool prepare(Analysis *analysis) {
    Graph *graph = analysis->graph;
    StateNumber most = 0;
    for (uint32_t index = 0; index < graph->shard_count; index++)
        most = graph->shards[index].progress.count > most ? graph->shards[index].progress.count : most;
    const uint64_t laps = (cluster_greatest(graph->cluster, most) >> RUN_BITS) + 1;
    analysis->source_bound = laps * graph->ranks << graph->shard_bits << RUN_BITS;
    analysis->quota = graph_round_words(graph, analysis->source_bound) / graph->request.threads + 1;
    analysis->desks = calloc_apart(graph->shard_count, sizeof(Desk));
    size_t busiest = 0;
    graph->budget->activity = "sorting moves";
    if (!analysis->desks)
        budget_halt(graph->budget, STOP_MEMORY);
    else if (post_open(&analysis->post, graph, graph->request.threads) && plan_memory(analysis, &busiest))
        graph_run(graph, spill_threads_for(graph, busiest), graph->shard_count, prepare_shard, analysis);
    return cluster_goes_on(graph->cluster, graph->budget);
}

/* One thread's part of a round. */
typedef struct {
    const Analysis *analysis;
    Mailbag *bags;
    Budget *budget;
    size_t posted;
} Teller;

static inline bool tell_sources(Teller *teller, Sources sources, uint32_t verdict) {
    const Graph *graph = teller->analysis->graph;
    for (size_t i = 0; i < sources.count; i++) {
        const Whereabouts source = graph_whereabouts(graph, sources_at(sources, i));
        Word *letter = mailbag_extend(&teller->bags[source.address], 1, teller->budget);
        if (!letter)
            return false;
        *letter = (Word)source.local << NEWS_BITS | verdict;
    }
    teller->posted += sources.count;
    return true;
}

/* Tells the bin's wins until the teller has posted `quota` letters. */
static void tell_bin(Teller *teller, uint32_t index, size_t bin, const EdgeBin *edges, size_t quota) {
    const Vertex *vertices = shard_vertices(&teller->analysis->graph->shards[index]) + bin * BIN_TARGETS;
    Desk *desk = &teller->analysis->desks[index];
    Agenda *agenda = &desk->present;
    uint32_t *count = (uint32_t *)agenda->counts.bytes + bin;
    Word *members = (Word *)agenda->members.bytes + bin * BIN_WORDS;
    for (size_t word = 0; *count; word++) {
        for (; members[word]; members[word] &= members[word] - 1) {
            const size_t place = word * WORD_BITS + (size_t)__builtin_ctzll(members[word]);
            const Sources sources = edge_bin_sources(edges, place, desk->edges.source_size);
            if (teller->posted >= quota || !tell_sources(teller, sources, vertices[place].verdict))
                return;
            --*count;
            agenda->count--;
        }
    }
}

/* A bin that is fetched from the disk is told whole. */
static void tell_spilled_bin(Teller *teller, uint32_t index, size_t bin) {
    Spool *overflow = &teller->analysis->graph->overflow;
    const Reel *spilled = &teller->analysis->desks[index].spilled;
    EdgeBin edges = {0};
    if (spool_read(overflow, reel_at(spilled, 2 * bin), &edges.starts, teller->budget) &&
        spool_read(overflow, reel_at(spilled, 2 * bin + 1), &edges.sources, teller->budget))
        tell_bin(teller, index, bin, &edges, SIZE_MAX);
    block_free(&edges.starts, teller->budget);
    block_free(&edges.sources, teller->budget);
}

static bool may_tell(const Teller *teller) {
    return teller->posted < teller->analysis->quota && teller->budget->stop == STOP_NONE;
}

static void tell_shard(Teller *teller, uint32_t index) {
    const Desk *desk = &teller->analysis->desks[index];
    const uint32_t *counts = desk->present.counts.bytes;
    for (size_t bin = 0; desk->present.count && may_tell(teller); bin++) {
        if (counts[bin] && desk->spilled.count)
            tell_spilled_bin(teller, index, bin);
        else if (counts[bin])
            tell_bin(teller, index, bin, (const EdgeBin *)desk->edges.bins.bytes + bin,
                     teller->analysis->quota);
    }
}

static void tell(void *context, const Worker *worker, uint32_t lane) {
    Analysis *analysis = context;
    Teller teller = {analysis, post_lane(&analysis->post, lane), worker->budget, 0};
    post_empty_lane(&analysis->post, lane);
    for (uint32_t index = 0;
         may_tell(&teller) && (index = analysis->next_index++) < analysis->graph->shard_count;)
        tell_shard(&teller, index);
}

/* A move into the middle of a turn adds no turn, so such a win is told within the level. */
static void hear(void *context, const Worker *worker, uint32_t index) {
    const Analysis *analysis = context;
    Graph *graph = analysis->graph;
    Desk *desk = &analysis->desks[index];
    Vertex *vertices = shard_vertices(&graph->shards[index]);
    const StateNumber count = graph->shards[index].progress.count;
    const uint32_t turns = graph->turns + (graph->turns < GREATEST_VERTEX_NUMBER);
    for (uint32_t i = 0; i < post_bundle_count(&analysis->post); i++) {
        const Bundle news = post_bundle(&analysis->post, index, i);
        for (size_t read = 0; read < news.length; read++) {
            if (read + PREFETCHED_LETTERS < news.length)
                __builtin_prefetch(vertices + (news.words[read + PREFETCHED_LETTERS] >> NEWS_BITS), 1);
            const StateNumber local = (StateNumber)(news.words[read] >> NEWS_BITS);
            if (local >= count) {
                spool_reject(&graph->log, worker->budget);
                return;
            }
            if (vertices[local].verdict != VERDICT_ONGOING)
                continue;
            const Vertex vertex =
                vertex_after_news(vertices[local], news.words[read] % (1 << NEWS_BITS), turns);
            vertices[local] = vertex;
            if (vertex_is_won(vertex))
                agenda_add(vertex.is_mid_turn ? &desk->present : &desk->next, local);
        }
    }
}

static uint64_t untold_count(const Analysis *analysis) {
    uint64_t count = 0;
    for (uint32_t index = 0; index < analysis->graph->shard_count; index++)
        count += analysis->desks[index].present.count;
    return cluster_sum(analysis->graph->cluster, count);
}

static bool tell_level(Analysis *analysis) {
    Graph *graph = analysis->graph;
    for (uint64_t untold = 0; (untold = untold_count(analysis));) {
        const unsigned threads = untold / graph->ranks < LEAST_SHARED_WINS ? 1 : graph->request.threads;
        analysis->post.lane_count = threads;
        analysis->next_index = 0;
        graph_run(graph, threads, threads, tell, analysis);
        if (!post_deliver(&analysis->post))
            return false;
        graph_run(graph, threads, graph->shard_count, hear, analysis);
    }
    for (Desk *desk = analysis->desks; desk < analysis->desks + graph->shard_count; desk++) {
        const Agenda told = desk->present;
        desk->present = desk->next;
        desk->next = told;
    }
    graph->turns += graph->turns < GREATEST_VERTEX_NUMBER;
    return cluster_goes_on(graph->cluster, graph->budget);
}

static bool tell_levels(Analysis *analysis) {
    Graph *graph = analysis->graph;
    graph->budget->activity = "working backwards";
    graph->stage = STAGE_WORKING_BACKWARDS;
    while (untold_count(analysis))
        if (!tell_level(analysis) || (saving_is_due(graph) && !saving_save(graph)))
            return false;
    graph->stage = STAGE_SOLVED;
    return saving_save(graph);
}

bool graph_work_backwards(Graph *graph) {
    if (graph->stage == STAGE_SOLVED)
        return true;
    Analysis analysis = {.graph = graph, .post.graph = graph};
    const bool is_done = prepare(&analysis) && tell_levels(&analysis);
    for (uint32_t index = 0; analysis.desks && index < graph->shard_count; index++) {
        Desk *desk = &analysis.desks[index];
        edges_free(&desk->edges, graph->budget);
        reel_free(&desk->spilled, graph->budget);
        agenda_free(&desk->present, graph->budget);
        agenda_free(&desk->next, graph->budget);
    }
    free(analysis.desks);
    post_close(&analysis.post);
    spool_empty(&graph->overflow);
    return is_done;
}
