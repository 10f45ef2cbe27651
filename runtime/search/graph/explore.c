/* The rounds in which a graph grows, a layer at a time. */
#include "runtime/search/graph/expand.h"
#include "runtime/search/graph/intake.h"
#include "runtime/search/graph/saving.h"
#include "runtime/search/graph/spill.h"

enum { LEAST_LETTER_WORDS = 2 };

/* Sums over the shards of all ranks. */
typedef enum { STORED, BETWEEN_TURNS, UNEXPANDED, LEFT_IN_LAYER, BACKLOG, BEHIND, FIGURE_COUNT } Figure;

typedef struct {
    uint64_t figures[FIGURE_COUNT];
} Survey;

static Survey take_survey(const Graph *graph) {
    Survey survey = {.figures[BEHIND] = spill_is_behind(graph)};
    uint64_t *figures = survey.figures;
    for (uint32_t index = 0; index < graph->shard_count; index++) {
        const ShardProgress *progress = &graph->shards[index].progress;
        figures[STORED] += progress->count;
        figures[BETWEEN_TURNS] += progress->between_turns;
        figures[UNEXPANDED] += progress->count - progress->expanded;
        figures[LEFT_IN_LAYER] += progress->layer_end - progress->expanded;
        figures[BACKLOG] += graph->shards[index].backlog_words;
    }
    cluster_combine(graph->cluster, figures, FIGURE_COUNT, COMBINE_SUM);
    graph->summary->states = figures[BETWEEN_TURNS];
    return survey;
}

static void begin_layer(const Graph *graph) {
    for (uint32_t index = 0; index < graph->shard_count; index++)
        graph->shards[index].progress.layer_end = graph->shards[index].progress.count;
}

/* A round is kept small beside the states that are still wanted, and beside a limit that is heeded only
 * between rounds. */
static size_t round_words(const Graph *graph, uint64_t stored) {
    uint64_t letters = graph->request.most_states ? graph->request.most_states - stored : UINT64_MAX;
    if (graph->limits.node_limit) {
        const uint64_t limit = graph->limits.node_limit;
        const uint64_t left = limit > graph->budget->nodes ? limit - graph->budget->nodes : 0;
        letters = left < letters ? left : letters;
    }
    const size_t words = graph_round_words(graph, stored);
    return letters < words / LEAST_LETTER_WORDS ? letters * LEAST_LETTER_WORDS : words;
}

static void play_round(Expansion *expansion, const Survey *survey) {
    Graph *graph = expansion->graph;
    const unsigned threads =
        survey->figures[LEFT_IN_LAYER] / graph->ranks < LEAST_SHARED ? 1 : graph->request.threads;
    const size_t words = round_words(graph, survey->figures[STORED]);
    expansion_run(expansion, threads, words);
    if (post_deliver(&expansion->post) && spill_prepare_for(graph, &expansion->post, words))
        intake_admit(graph, &expansion->post, threads);
}

/* Each pass does one thing, on every rank alike. A save is always followed by some work. */
static bool run_rounds(Expansion *expansion) {
    Graph *graph = expansion->graph;
    const uint64_t most_states = graph->request.most_states ? graph->request.most_states : UINT64_MAX;
    for (bool has_news = false;;) {
        const Survey survey = take_survey(graph);
        const uint64_t *figures = survey.figures;
        if (!cluster_goes_on(graph->cluster, graph->budget))
            return false;
        const bool is_due = has_news && saving_is_due(graph);
        const bool is_enough = figures[STORED] >= most_states;
        if (figures[BACKLOG] && (!figures[LEFT_IN_LAYER] || figures[BEHIND] || is_due || is_enough)) {
            intake_catch_up(graph);
        } else if (!figures[UNEXPANDED] && !figures[BACKLOG]) {
            return true;
        } else if (!figures[LEFT_IN_LAYER]) {
            graph->summary->depth++;
            begin_layer(graph);
        } else if (is_enough) {
            expansion_judge_rest(expansion);
            return cluster_goes_on(graph->cluster, graph->budget);
        } else if (is_due) {
            saving_save(graph);
            has_news = false;
        } else {
            play_round(expansion, &survey);
            has_news = true;
        }
    }
}

static bool grow(Graph *graph) {
    Expansion expansion;
    expansion_open(&expansion, graph);
    bool is_done = cluster_goes_on(graph->cluster, graph->budget);
    if (is_done && !graph->generation) {
        expansion_post_root(&expansion);
        if (post_deliver(&expansion.post))
            intake_admit(graph, &expansion.post, 1);
        begin_layer(graph);
    }
    is_done = is_done && run_rounds(&expansion);
    expansion_close(&expansion);
    if (is_done)
        graph->stage = STAGE_EXPLORED;
    return is_done && saving_save(graph);
}

bool graph_explore(Graph *graph) {
    graph->budget->activity = "finding states";
    const bool is_done = graph->stage != STAGE_EXPLORING || grow(graph);
    const Survey survey = take_survey(graph);
    graph->summary->is_complete = graph->stage != STAGE_EXPLORING && !survey.figures[UNEXPANDED];
    return is_done;
}
