/* A graph's life: opening it, its stages in order, its tallies, and why it stopped. */
#include <stdlib.h>

#include "runtime/game/state.h"
#include "runtime/search/graph/saving.h"

enum {
    USUAL_SHARD_BITS = 6,    /* a shard is what goes to disk and back, so there are many even on one thread */
    SHARDS_A_THREAD = 4,     /* so that a thread that is held up can leave some of its part to others */
    LEAST_SHARDED = 1 << 16, /* in states */
    SHARD_MEMORY = 64 << 10, /* a budget with less for each shard would go on their overheads */
    LEAST_SAVED = 1 << 20,   /* a graph of fewer states is made again sooner than it is saved */
};

static uint32_t choose_shard_bits(const Graph *graph) {
    const GraphRequest *request = &graph->request;
    uint32_t bits = request->most_states && request->most_states < LEAST_SHARDED ? 0 : USUAL_SHARD_BITS;
    while (bits && bits < MOST_SHARD_BITS && 1U << bits < SHARDS_A_THREAD * request->threads)
        bits++;
    while (bits && graph->budget->memory_limit && graph->budget->memory_limit >> bits < SHARD_MEMORY)
        bits--;
    return (uint32_t)cluster_greatest(graph->cluster, bits);
}

static void take_facilities(Graph *graph, const Facilities *facilities) {
    const uint64_t most_states = graph->request.most_states;
    graph->cluster = facilities->cluster;
    graph->checkpoint = !most_states || most_states >= LEAST_SAVED ? facilities->checkpoint : NULL;
    graph->spill_folder = facilities->spill_folder;
    graph->rank = cluster_rank(graph->cluster);
    graph->ranks = cluster_size(graph->cluster);
}

static bool open_graph(Graph *graph) {
    const Program *program = line_referee(graph->line)->program;
    graph->packer = packer_new(program);
    graph->scratch = state_new(program, 3);
    graph->key = graph->packer ? calloc(packer_most_words(graph->packer), sizeof(Word)) : NULL;
    /* The forbidden states of the line need not be symmetric. */
    if (!graph->key || !graph->scratch ||
        (program->repetition != REPETITION_FORBIDDEN &&
         !folding_open(&graph->folding, program, line_state(graph->line), graph->request.may_merge_units)))
        budget_halt(graph->budget, STOP_MEMORY);
    graph->summary->merges_units = graph->folding.merges_units;
    if (!cluster_goes_on(graph->cluster, graph->budget) || !saving_resume(graph))
        return false;
    if (!graph->generation)
        graph_make_shards(graph, choose_shard_bits(graph));
    if (!graph->request.threads || graph->request.threads > graph->shard_count)
        graph->request.threads = graph->request.threads ? graph->shard_count : 1;
    return cluster_goes_on(graph->cluster, graph->budget);
}

static void close_graph(Graph *graph) {
    graph_free_shards(graph);
    spool_close(&graph->log);
    spool_close(&graph->overflow);
    folding_free(&graph->folding);
    free(graph->packer);
    free(graph->key);
    free(graph->scratch);
}

/* Work that stops in the middle of a round cannot be saved. */
static void lift_limits(Graph *graph) {
    if (!graph->checkpoint)
        return;
    graph->limits = *graph->budget;
    graph->budget->time_limit = 0;
    graph->budget->node_limit = 0;
    graph->budget->interrupted = NULL;
}

static void restore_limits(const Graph *graph) {
    if (!graph->checkpoint)
        return;
    graph->budget->time_limit = graph->limits.time_limit;
    graph->budget->node_limit = graph->limits.node_limit;
    graph->budget->interrupted = graph->limits.interrupted;
}

enum { VERDICT_COUNT = VERDICT_WIN + SIDE_COUNT };

/* Returns a state's place among the counts: by verdict, first those in play and then those finished. */
static size_t class_of(Vertex vertex) {
    return vertex.verdict + (vertex.verdict != VERDICT_ONGOING && !vertex.number ? VERDICT_COUNT : 0);
}

static Tally tally_of(const uint64_t *counts) {
    return (Tally){{counts[VERDICT_WIN], counts[VERDICT_WIN + 1]},
                   counts[VERDICT_ONGOING] + counts[VERDICT_DRAW]};
}

static void take_tallies(const Graph *graph) {
    const uint64_t usual_weight = graph->folding.count + 1;
    uint64_t counts[2 * VERDICT_COUNT] = {0};
    for (const Shard *shard = graph->shards; shard < graph->shards + graph->shard_count; shard++) {
        const Vertex *vertices = shard_vertices(shard);
        const Oddity *oddities = shard->oddities.bytes;
        for (StateNumber local = 0; local < shard->progress.count; local++)
            counts[class_of(vertices[local])] += vertices[local].is_mid_turn ? 0 : usual_weight;
        for (size_t i = 0; i < shard->oddity_count; i++)
            counts[class_of(vertices[oddities[i].number])] -= usual_weight - oddities[i].weight;
    }
    cluster_combine(graph->cluster, counts, sizeof counts / sizeof *counts, COMBINE_SUM);
    graph->summary->in_play = tally_of(counts);
    graph->summary->finished = tally_of(counts + VERDICT_COUNT);
}

static void give_account(const Graph *graph, Facilities *facilities) {
    facilities->written += cluster_sum(graph->cluster, graph->log.written + graph->overflow.written);
    facilities->sent += cluster_sum(graph->cluster, graph->sent);
    if (!facilities->rank_states)
        return;
    memset(facilities->rank_states, 0, graph->ranks * sizeof *facilities->rank_states);
    for (uint32_t index = 0; index < graph->shard_count; index++)
        facilities->rank_states[graph->rank] += graph->shards[index].progress.between_turns;
    cluster_combine(graph->cluster, facilities->rank_states, graph->ranks, COMBINE_SUM);
}

/* Faults are rare, so the way to one is found by exploring again, on this rank alone. If that does not fit,
 * the position in which it happened must do. */
static void trace_fault(Graph *graph) {
    if (graph->request.detail == GRAPH_WITH_PARENTS) {
        graph_report_fault(graph, &graph->failure);
        return;
    }
    graph_free_shards(graph);
    graph->budget->stop = STOP_NONE;
    const GraphRequest again = {.detail = GRAPH_WITH_PARENTS,
                                .most_states = graph->request.most_states,
                                .may_merge_units = graph->request.may_merge_units,
                                .threads = graph->request.threads};
    GraphSummary summary;
    Error error = {0};
    if (!graph_search(graph->line, again, graph->budget, &summary, NULL, NULL, &error) &&
        error.kind == ERROR_INPUT)
        graph->failure = error;
}

/* Gives every rank the error of the first that knows why the work stopped. Returns false. */
static bool explain_stop(Graph *graph, Error *error) {
    if (graph->faulty != NO_GLOBAL_NUMBER)
        trace_fault(graph);
    if (graph->failure.kind != ERROR_NONE)
        *error = graph->failure;
    const bool is_blameless = graph->failure.kind == ERROR_NONE && spool_check(&graph->log, error) &&
                              spool_check(&graph->overflow, error);
    return cluster_agree(graph->cluster, is_blameless, error) && budget_error(graph->budget, error);
}

static bool consult(Graph *graph, GraphReader *reader, void *context, Error *error) {
    const bool is_read = graph_consult(graph, reader, context, error);
    if (!cluster_greatest(graph->cluster, graph->has_lost_answer))
        return cluster_agree(graph->cluster, is_read, error);
    budget_halt(graph->budget, STOP_MEMORY);
    return explain_stop(graph, error);
}

bool graph_search(Line *line, GraphRequest request, Budget *budget, GraphSummary *summary,
                  GraphReader *reader, void *context, Error *error) {
    Facilities none = {0};
    Facilities *facilities = request.facilities ? request.facilities : &none;
    Graph graph = {.line = line,
                   .budget = budget,
                   .request = request,
                   .summary = summary,
                   .first_node = budget->nodes,
                   .faulty = NO_GLOBAL_NUMBER};
    *summary = (GraphSummary){0};
    take_facilities(&graph, facilities);
    lift_limits(&graph);
    const bool has_values = request.detail == GRAPH_WITH_VALUES;
    bool is_done =
        open_graph(&graph) && graph_explore(&graph) && (!has_values || graph_work_backwards(&graph));
    restore_limits(&graph);
    if (is_done && has_values && summary->is_complete)
        take_tallies(&graph);
    give_account(&graph, facilities);
    is_done = is_done ? !reader || consult(&graph, reader, context, error) : explain_stop(&graph, error);
    close_graph(&graph);
    return is_done;
}
