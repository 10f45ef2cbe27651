#include "runtime/search/graph/expand.h"

#include <stdlib.h>

#include "runtime/game/state.h"
#include "runtime/search/crew.h"
#include "runtime/search/graph/intake.h"
#include "runtime/search/graph/spill.h"

enum {
    /* Successors are made some at a time and then packed: to read a state just written stalls the processor.
     */
    MOST_SUCCESSORS = 32,
    SUCCESSOR_BYTES = 1 << 13,

    /* A lane is a task, so there are many, and threads end a round together. */
    LEAST_LANES = 32,
    LANES_A_THREAD = 4,
    MEMORY_A_BAG = 32 << 10, /* a budget with less has fewer lanes */
    LEAST_QUOTA = 64,
    JUDGED_BETWEEN_CHECKS = 256,
};

/* What one thread needs to apply the rules. */
struct Explorer {
    alignas(APART) Graph *graph;
    Budget *budget;
    Line *line; /* for its history */
    Referee *referee;
    State *state, *scratch, *successors;
    size_t most_successors;
    MoveList moves;
    Move last_move; /* from `state`; or NO_MOVE */
    Word *key;
};

bool expansion_open(Expansion *expansion, Graph *graph) {
    *expansion = (Expansion){.graph = graph,
                             .explorers = calloc_apart(graph->request.threads, sizeof(Explorer)),
                             .lock = PTHREAD_MUTEX_INITIALIZER};
    const size_t affordable = graph->budget->memory_limit / MEMORY_A_BAG / graph->shard_count / graph->ranks;
    uint32_t lanes = 1;
    while (lanes < graph->shard_count &&
           (lanes < LEAST_LANES || lanes < LANES_A_THREAD * graph->request.threads) &&
           (!graph->budget->memory_limit || 2 * (size_t)lanes <= affordable))
        lanes *= 2;
    return post_open(&expansion->post, graph, lanes) &&
           (expansion->explorers || budget_halt(graph->budget, STOP_MEMORY));
}

void expansion_close(Expansion *expansion) {
    for (unsigned i = 0; expansion->explorers && i < expansion->graph->request.threads; i++) {
        Explorer *explorer = &expansion->explorers[i];
        line_free(explorer->line);
        referee_free(explorer->referee);
        free(explorer->state);
        free(explorer->key);
        move_list_free(&explorer->moves);
    }
    free(expansion->explorers);
    post_close(&expansion->post);
    pthread_mutex_destroy(&expansion->lock);
}

/* Each thread has a referee of its own, whose history must be that of the graph's line. */
static bool open_explorer(Explorer *explorer, Graph *graph) {
    const Game *game = line_referee(graph->line)->game;
    const Program *program = game->program;
    const size_t fitting = SUCCESSOR_BYTES / program->state_size + 1;
    Error error;
    explorer->graph = graph;
    explorer->most_successors = fitting < MOST_SUCCESSORS ? fitting : MOST_SUCCESSORS;
    explorer->referee = referee_new(game, 0);
    explorer->line = explorer->referee ? line_new(explorer->referee, &error) : NULL;
    explorer->state = state_new(program, 3 + explorer->most_successors);
    explorer->key = calloc(packer_most_words(graph->packer) + APART, sizeof(Word));
    const bool is_open = explorer->line && explorer->state && explorer->key &&
                         crew_follow(explorer->line, graph->line, &error);
    if (!is_open)
        return budget_halt(explorer->budget, STOP_MEMORY);
    explorer->scratch = state_at(program, explorer->state, 1);
    explorer->successors = state_at(program, explorer->state, 3);
    return true;
}

/* Returns the worker's explorer, or NULL without memory. A thread makes its own, to keep it apart. */
static Explorer *explorer_of(const Expansion *expansion, const Worker *worker) {
    Explorer *explorer = &expansion->explorers[worker->index];
    explorer->budget = worker->budget;
    return explorer->graph || open_explorer(explorer, expansion->graph) ? explorer : NULL;
}

/* Posts the first `count` successors. Returns the words that took, or 0 without memory. */
static size_t post_successors(Explorer *explorer, size_t count, Mailbag *bags, GlobalNumber parent) {
    const Graph *graph = explorer->graph;
    const Program *program = explorer->referee->program;
    const bool is_folded = folding_is_active(&graph->folding);
    size_t posted = 0;
    for (size_t i = 0; i < count; i++) {
        State *state = state_at(program, explorer->successors, i);
        const uint32_t images = is_folded ? folding_fold(&graph->folding, state, explorer->scratch) : 1;
        const bool is_mid_turn = program->pending_field != NO_INDEX && state_is_mid_turn(program, state);
        const size_t length = packer_pack(graph->packer, state, explorer->key);
        const size_t words = intake_post(graph, bags, explorer->key, length, is_mid_turn ? 0 : images, parent,
                                         explorer->budget);
        if (!words)
            return 0;
        posted += words;
    }
    return posted;
}

/* Fills in the vertex of the explorer's state. Only one without moves can be finished. */
static void judge(Explorer *explorer, const Shard *shard, StateNumber local, size_t move_count) {
    const Program *program = explorer->referee->program;
    const Outcome outcome =
        move_count ? (Outcome){0} : referee_outcome(explorer->referee, explorer->state, DRAWS_SET_ASIDE);
    if (explorer->graph->request.detail != GRAPH_WITH_VALUES)
        return;
    const int verdict = outcome.result == RESULT_WIN    ? VERDICT_WIN + outcome.winner
                        : outcome.result == RESULT_DRAW ? VERDICT_DRAW
                                                        : VERDICT_ONGOING;
    shard_vertices(shard)[local] = (Vertex){
        .number = (uint32_t)move_count,
        .verdict = (uint32_t)verdict,
        .mover = (uint32_t)state_mover(program, explorer->state),
        .is_mid_turn = state_is_mid_turn(program, explorer->state),
    };
}

/* Posts the states after the explorer's moves, and adds the words that took to `*posted`. */
static bool make_moves(Explorer *explorer, GlobalNumber number, Mailbag *bags, size_t *posted) {
    Referee *referee = explorer->referee;
    const Program *program = referee->program;
    const MoveList *legal = &explorer->moves;
    for (size_t first = 0; first < legal->count; first += explorer->most_successors) {
        const size_t left = legal->count - first;
        const size_t count = left < explorer->most_successors ? left : explorer->most_successors;
        for (size_t i = 0; i < count; i++)
            state_copy(program, state_at(program, explorer->successors, i), explorer->state);
        for (size_t i = 0; i < count; i++) {
            explorer->last_move = legal->moves[first + i];
            referee_apply(referee, state_at(program, explorer->successors, i), explorer->last_move);
            if (referee_has_fault(referee) || !budget_spend(explorer->budget, 1))
                return false;
        }
        const size_t words = post_successors(explorer, count, bags, number);
        if (!words)
            return false;
        *posted += words;
    }
    return true;
}

static bool load(Explorer *explorer, Shard *shard, StateNumber local) {
    Graph *graph = explorer->graph;
    const Word *key = shard->is_evicted ? spill_key(graph, shard, local, explorer->budget)
                                        : store_words(&shard->store, local);
    if (!key)
        return false;
    /* A key from a file may claim to be longer than it is. */
    if (local < shard->inherited) {
        memset(explorer->key, 0, packer_most_words(graph->packer) * sizeof *key);
        key = memcpy(explorer->key, key,
                     (shard->is_evicted ? shard->window_width : shard->store.width) * sizeof *key);
    }
    packer_unpack(graph->packer, key, explorer->state);
    explorer->last_move = NO_MOVE;
    return true;
}

/* Reports the referee's fault from the explorer's state, which is as much as is known of the way to it. */
static void describe_fault(Explorer *explorer, Error *error) {
    if (line_restart(explorer->line, explorer->state, 0, error))
        line_take_fault_after(explorer->line, &explorer->last_move, explorer->last_move != NO_MOVE, error);
}

/* Returns whether the referee is without fault. The lanes go on to the end of the round, so that which fault
 * is kept does not depend on their pace. */
static bool is_sound(Expansion *expansion, Explorer *explorer, GlobalNumber number) {
    if (!referee_has_fault(explorer->referee))
        return true;
    Graph *graph = expansion->graph;
    Error error;
    describe_fault(explorer, &error);
    if (error.kind != ERROR_INPUT)
        return budget_halt(explorer->budget, STOP_MEMORY);
    pthread_mutex_lock(&expansion->lock);
    if (number < graph->faulty) {
        graph->faulty = number;
        graph->failure = error;
    }
    pthread_mutex_unlock(&expansion->lock);
    return false;
}

static bool expand_shard(Expansion *expansion, Explorer *explorer, uint32_t index, Mailbag *bags) {
    Shard *shard = &expansion->graph->shards[index];
    ShardProgress *progress = &shard->progress;
    for (size_t posted = 0; progress->expanded < progress->layer_end && posted < expansion->quota; posted++) {
        if (!load(explorer, shard, progress->expanded))
            return false;
        explorer->moves.count = 0;
        const size_t count = referee_moves(explorer->referee, explorer->state, &explorer->moves);
        if (count > GREATEST_VERTEX_NUMBER)
            return budget_halt(explorer->budget, STOP_MEMORY);
        judge(explorer, shard, progress->expanded, count);
        const GlobalNumber number = graph_number(expansion->graph, index, progress->expanded);
        const bool is_made =
            !referee_has_fault(explorer->referee) && make_moves(explorer, number, bags, &posted);
        if (!is_sound(expansion, explorer, number) || !is_made)
            return false;
        progress->expanded++;
    }
    return true;
}

static void expand_lane(void *context, const Worker *worker, uint32_t lane) {
    Expansion *expansion = context;
    const Post *post = &expansion->post;
    const uint32_t each = expansion->graph->shard_count / post->lane_count;
    Explorer *explorer = explorer_of(expansion, worker);
    post_empty_lane(post, lane);
    for (uint32_t index = lane * each; explorer && index < (lane + 1) * each; index++)
        if (!expand_shard(expansion, explorer, index, post_lane(post, lane)))
            return;
}

static void stop_if_faulty(const Graph *graph) {
    if (graph->faulty != NO_GLOBAL_NUMBER)
        budget_halt(graph->budget, STOP_MEMORY);
}

void expansion_post_root(Expansion *expansion) {
    Graph *graph = expansion->graph;
    Explorer *explorer = explorer_of(expansion, &(Worker){.budget = graph->budget});
    expansion->post.lane_count = 1;
    if (!explorer || graph->rank)
        return;
    state_copy(explorer->referee->program, explorer->successors, line_state(graph->line));
    post_successors(explorer, 1, post_lane(&expansion->post, 0), NO_GLOBAL_NUMBER);
}

void expansion_run(Expansion *expansion, unsigned threads, size_t words) {
    const Graph *graph = expansion->graph;
    expansion->quota = words / graph->shard_count + LEAST_QUOTA;
    expansion->post.lane_count = threads > 1 ? expansion->post.most_lanes : 1;
    graph_run(graph, threads, expansion->post.lane_count, expand_lane, expansion);
    stop_if_faulty(graph);
}

static void judge_shard(void *context, const Worker *worker, uint32_t index) {
    Expansion *expansion = context;
    Shard *shard = &expansion->graph->shards[index];
    Explorer *explorer = explorer_of(expansion, worker);
    for (StateNumber local = shard->progress.expanded; explorer && local < shard->progress.count; local++) {
        if (!load(explorer, shard, local))
            return;
        judge(explorer, shard, local, 0);
        if (!is_sound(expansion, explorer, graph_number(expansion->graph, index, local)) ||
            (local % JUDGED_BETWEEN_CHECKS == 0 && !budget_check(worker->budget)))
            return;
    }
}

void expansion_judge_rest(Expansion *expansion) {
    const Graph *graph = expansion->graph;
    graph_run(graph, graph->request.threads, graph->shard_count, judge_shard, expansion);
    stop_if_faulty(graph);
}
