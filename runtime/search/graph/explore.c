#include "runtime/search/graph/explore.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "runtime/base/threads.h"
#include "runtime/game/state.h"

enum {
    ROUND_WORDS = 1 << 18,      /* the post of a round, for each thread */
    LEAST_ROUND_WORDS = 1 << 8, /* for each shard */
    LEAST_SHARED = 256,         /* a round with fewer states is not worth a second thread */
    BATCH_STATES = 256,
    PREFETCHED_WORDS = 32,
};

/* In the post, this comes before the words of a state's key. */
typedef struct {
    StateNumber parent;
    uint32_t hash, length;
    uint32_t weight; /* the states between turns that it stands for */
} Envelope;

enum { ENVELOPE_WORDS = sizeof(Envelope) / sizeof(Word) };

/* What one shard sends to another in a round. */
typedef struct {
    alignas(APART) Block words;
    size_t length;
} Mailbag;

/* What one thread needs to apply the rules. */
typedef struct {
    alignas(APART) Graph *graph;
    Budget *budget;
    Line *line; /* for its history */
    Referee *referee;
    State *state, *next, *scratch;
    MoveList moves;
    Word *key;
} Explorer;

typedef struct {
    StateNumber layer_end; /* the shard's first state that is a move farther away */
    StateNumber faulty;
} Progress;

typedef struct {
    Graph *graph;
    Explorer *explorers;
    Mailbag *mailbags; /* by sender, and then by receiver */
    Progress *progress;
    size_t quota; /* the words that a shard posts in this round */
    atomic_uint next_shard;
} Exploration;

static Mailbag *mailbags_from(const Exploration *exploration, uint32_t shard) {
    return exploration->mailbags + (size_t)shard * exploration->graph->shard_count;
}

/* Each thread has a referee of its own, whose history must be that of the graph's line. */
static bool open_explorer(Explorer *explorer, Graph *graph) {
    const Game *game = line_referee(graph->line)->game;
    const Program *program = game->program;
    Error error;
    explorer->graph = graph;
    explorer->referee = referee_new(game, 0);
    explorer->line = explorer->referee ? line_new(explorer->referee, &error) : NULL;
    explorer->state = state_new(program, 4);
    explorer->key = calloc(packer_most_words(graph->packer) + APART, sizeof(Word));
    bool is_open = explorer->line && explorer->state && explorer->key &&
                   line_restart(explorer->line, line_state_before(graph->line, 0), 0, &error);
    for (size_t i = 0; is_open && i < line_length(graph->line); i++)
        is_open = line_play(explorer->line, line_move(graph->line, i), &error);
    if (!is_open)
        return budget_halt(explorer->budget, STOP_MEMORY);
    explorer->next = state_at(program, explorer->state, 1);
    explorer->scratch = state_at(program, explorer->state, 2);
    return true;
}

static void close_explorer(Explorer *explorer) {
    line_free(explorer->line);
    referee_free(explorer->referee);
    free(explorer->state);
    free(explorer->key);
    move_list_free(&explorer->moves);
}

/* Returns the worker's explorer, or NULL without memory. A thread makes its own, to keep it apart. */
static Explorer *explorer_of(Exploration *exploration, const Worker *worker) {
    Explorer *explorer = &exploration->explorers[worker->index];
    explorer->budget = worker->budget;
    return explorer->graph || open_explorer(explorer, exploration->graph) ? explorer : NULL;
}

/* Posts the explorer's next state. Returns the words that took, or 0 without memory. */
static inline __attribute__((always_inline)) size_t post(Explorer *explorer, Mailbag *mailbags,
                                                         StateNumber parent) {
    const Graph *graph = explorer->graph;
    const Program *program = explorer->referee->program;
    const uint32_t images = folding_is_active(&graph->folding)
                                ? folding_fold(&graph->folding, explorer->next, explorer->scratch)
                                : 1;
    const size_t length = packer_pack(graph->packer, explorer->next, explorer->key);
    const uint64_t hash = key_hash(explorer->key, length);
    Mailbag *mailbag = &mailbags[graph_shard_of(graph, hash)];
    const size_t end = mailbag->length + ENVELOPE_WORDS + length;
    if (!block_fit(&mailbag->words, end * sizeof(Word), explorer->budget))
        return 0;
    Word *words = (Word *)mailbag->words.bytes + mailbag->length;
    const bool is_mid_turn = program->pending_field != NO_INDEX && state_is_mid_turn(program, explorer->next);
    *(Envelope *)words = (Envelope){parent, (uint32_t)hash, (uint32_t)length, is_mid_turn ? 0 : images};
    for (size_t i = 0; i < length; i++)
        words[ENVELOPE_WORDS + i] = explorer->key[i];
    mailbag->length = end;
    __builtin_prefetch(words + PREFETCHED_WORDS, 1);
    return ENVELOPE_WORDS + length;
}

/* Fills in the vertex of the explorer's state. Only one without moves can be finished. */
static void judge(Explorer *explorer, StateNumber number, size_t move_count) {
    const Program *program = explorer->referee->program;
    const Outcome outcome =
        move_count ? (Outcome){0} : referee_outcome(explorer->referee, explorer->state, DRAWS_SET_ASIDE);
    if (explorer->graph->request.detail != GRAPH_WITH_MOVES)
        return;
    const int verdict = outcome.result == RESULT_WIN    ? VERDICT_WIN + outcome.winner
                        : outcome.result == RESULT_DRAW ? VERDICT_DRAW
                                                        : VERDICT_ONGOING;
    *graph_vertex(explorer->graph, number) = (Vertex){
        .number = (uint32_t)move_count,
        .verdict = (uint32_t)verdict,
        .mover = (uint32_t)state_mover(program, explorer->state),
        .is_mid_turn = state_is_mid_turn(program, explorer->state),
    };
}

/* Posts the successors of the explorer's state, and adds the words that took to `*posted`. */
static bool expand(Explorer *explorer, StateNumber number, Mailbag *mailbags, size_t *posted) {
    Referee *referee = explorer->referee;
    explorer->moves.count = 0;
    const size_t count = referee_moves(referee, explorer->state, &explorer->moves);
    judge(explorer, number, count);
    if (count > GREATEST_VERTEX_NUMBER)
        return budget_halt(explorer->budget, STOP_MEMORY);
    for (size_t i = 0; i < count; i++) {
        state_copy(referee->program, explorer->next, explorer->state);
        referee_apply(referee, explorer->next, explorer->moves.moves[i]);
        if (referee_has_fault(referee) || !budget_spend(explorer->budget, 1))
            return false;
        const size_t words = post(explorer, mailbags, number);
        if (!words)
            return false;
        *posted += words;
    }
    return true;
}

static StateNumber load(Explorer *explorer, uint32_t index, StateNumber local) {
    const Graph *graph = explorer->graph;
    packer_unpack(graph->packer, store_words(&graph->shards[index].store, local), explorer->state);
    return (StateNumber)graph_number(graph, index, local);
}

/* Notes the state if the referee has a fault, which it clears. Returns whether there was none. */
static bool is_sound(Explorer *explorer, Progress *progress, StateNumber number) {
    Machine *machine = &explorer->referee->machine;
    if (machine->fault == FAULT_NONE)
        return true;
    Error error;
    referee_take_fault(explorer->referee, &error);
    if (error.kind != ERROR_INPUT)
        return budget_halt(explorer->budget, STOP_MEMORY);
    progress->faulty = number;
    return false;
}

static void expand_shard(Exploration *exploration, Explorer *explorer, uint32_t index) {
    Shard *shard = &exploration->graph->shards[index];
    Progress *progress = &exploration->progress[index];
    for (size_t posted = 0; shard->expanded < progress->layer_end && posted < exploration->quota; posted++) {
        const StateNumber number = load(explorer, index, shard->expanded);
        const bool is_expanded = expand(explorer, number, mailbags_from(exploration, index), &posted);
        if (!is_sound(explorer, progress, number) || !is_expanded)
            return;
        shard->expanded++;
    }
}

/* Finds which of the states that were not expanded are finished. */
static void judge_frontier(Exploration *exploration, Explorer *explorer, uint32_t index) {
    const Shard *shard = &exploration->graph->shards[index];
    for (StateNumber local = shard->expanded; local < shard->store.count; local++) {
        const StateNumber number = load(explorer, index, local);
        judge(explorer, number, 0);
        if (!is_sound(explorer, &exploration->progress[index], number) ||
            (local % BATCH_STATES == 0 && !budget_check(explorer->budget)))
            return;
    }
}

static bool admit_batch(const Graph *graph, uint32_t index, const Key *keys, size_t count, Budget *budget) {
    Shard *shard = &graph->shards[index];
    StateNumber fresh = shard->store.count;
    StateNumber locals[BATCH_STATES];
    if (graph_number(graph, index, fresh + BATCH_STATES) >= NO_STATE)
        return budget_halt(budget, STOP_MEMORY);
    const bool has_parents = graph->request.detail == GRAPH_WITH_PARENTS;
    if (!store_add_all(&shard->store, keys, count, locals, budget) ||
        (has_parents && !block_fit(&shard->parents, shard->store.count * sizeof(StateNumber), budget)))
        return false;
    for (size_t i = 0; i < count; i++) {
        const Envelope *envelope = (const Envelope *)(keys[i].words - ENVELOPE_WORDS);
        const bool is_new = locals[i] == fresh;
        shard->between_turns += is_new ? envelope->weight : 0;
        fresh += is_new;
        if (has_parents && is_new)
            ((StateNumber *)shard->parents.bytes)[locals[i]] = envelope->parent;
        if (graph->request.detail == GRAPH_WITH_MOVES && envelope->parent != NO_STATE &&
            !journal_add(&shard->journal, envelope->parent,
                         (StateNumber)graph_number(graph, index, locals[i]), budget))
            return false;
    }
    return true;
}

static void admit_post(Exploration *exploration, Explorer *explorer, uint32_t index) {
    const Graph *graph = exploration->graph;
    for (uint32_t sender = 0; sender < graph->shard_count; sender++) {
        Mailbag *mailbag = &mailbags_from(exploration, sender)[index];
        for (size_t read = 0; read < mailbag->length;) {
            Key keys[BATCH_STATES];
            size_t count = 0;
            for (; count < BATCH_STATES && read < mailbag->length; count++) {
                const Word *words = (const Word *)mailbag->words.bytes + read;
                const Envelope *envelope = (const Envelope *)words;
                __builtin_prefetch(words + 4 * PREFETCHED_WORDS);
                keys[count] = (Key){words + ENVELOPE_WORDS, envelope->length, envelope->hash};
                read += ENVELOPE_WORDS + envelope->length;
            }
            if (!admit_batch(graph, index, keys, count, explorer->budget))
                return;
        }
        mailbag->length = 0;
    }
}

typedef void ShardWork(Exploration *exploration, Explorer *explorer, uint32_t index);

typedef struct {
    Exploration *exploration;
    ShardWork *work;
} Phase;

static void work_on_shards(void *context, const Worker *worker) {
    const Phase *phase = context;
    Exploration *exploration = phase->exploration;
    Explorer *explorer = explorer_of(exploration, worker);
    while (explorer && budget_check(worker->budget)) {
        const uint32_t index = exploration->next_shard++;
        if (index >= exploration->graph->shard_count)
            return;
        phase->work(exploration, explorer, index);
    }
}

/* Returns the first shard's faulty state, or NO_STATE. */
static StateNumber first_faulty(const Exploration *exploration) {
    for (uint32_t i = 0; i < exploration->graph->shard_count; i++)
        if (exploration->progress[i].faulty != NO_STATE)
            return exploration->progress[i].faulty;
    return NO_STATE;
}

/* Does the work on every shard, where there are about `states` to deal with. */
static bool run_phase(Exploration *exploration, ShardWork *work, uint64_t states) {
    const Graph *graph = exploration->graph;
    exploration->next_shard = 0;
    threads_run(states < LEAST_SHARED ? 1 : graph->request.threads, graph->budget, work_on_shards,
                &(Phase){exploration, work});
    return graph->budget->stop == STOP_NONE && first_faulty(exploration) == NO_STATE;
}

static bool make_vertices(Graph *graph) {
    size_t count = graph->vertex_count;
    for (uint32_t i = 0; graph->request.detail == GRAPH_WITH_MOVES && i < graph->shard_count; i++) {
        const StateNumber stored = graph->shards[i].store.count;
        if (stored && graph_number(graph, i, stored - 1) >= count)
            count = graph_number(graph, i, stored - 1) + 1;
    }
    if (!block_fit(&graph->vertices, count * sizeof(Vertex), graph->budget))
        return false;
    for (; graph->vertex_count < count; graph->vertex_count++)
        *graph_vertex(graph, (StateNumber)graph->vertex_count) = (Vertex){0};
    return true;
}

static uint64_t stored_count(const Graph *graph) {
    uint64_t count = 0;
    for (uint32_t i = 0; i < graph->shard_count; i++)
        count += graph->shards[i].store.count;
    return count;
}

static uint64_t left_in_layer(const Exploration *exploration) {
    uint64_t count = 0;
    for (uint32_t i = 0; i < exploration->graph->shard_count; i++)
        count += exploration->progress[i].layer_end - exploration->graph->shards[i].expanded;
    return count;
}

/* A round is kept small beside the memory, and beside the states that are still wanted. */
static size_t round_quota(const Graph *graph, uint64_t wanted) {
    const size_t affordable = graph->budget->memory_limit / sizeof(Word) / 16;
    size_t words = (size_t)ROUND_WORDS * graph->request.threads;
    if (affordable && affordable < words)
        words = affordable;
    if (wanted < words / (ENVELOPE_WORDS + 1))
        words = wanted * (ENVELOPE_WORDS + 1);
    return words / graph->shard_count + LEAST_ROUND_WORDS;
}

static bool admit_root(Exploration *exploration) {
    Graph *graph = exploration->graph;
    Explorer *explorer = explorer_of(exploration, &(Worker){.budget = graph->budget});
    if (!explorer)
        return false;
    state_copy(explorer->referee->program, explorer->next, line_state(graph->line));
    if (!post(explorer, exploration->mailbags, NO_STATE) || !run_phase(exploration, admit_post, 1))
        return false;
    for (uint32_t i = 0; i < graph->shard_count; i++)
        if (graph->shards[i].store.count)
            graph->root = (StateNumber)graph_number(graph, i, 0);
    return make_vertices(graph);
}

static bool run_rounds(Exploration *exploration) {
    Graph *graph = exploration->graph;
    const uint64_t most_states = graph->request.most_states ? graph->request.most_states : UINT64_MAX;
    if (!admit_root(exploration))
        return false;
    while (!graph_is_complete(graph) && stored_count(graph) < most_states) {
        if (!left_in_layer(exploration))
            for (uint32_t i = 0; i < graph->shard_count; i++)
                exploration->progress[i].layer_end = graph->shards[i].store.count;
        const uint64_t states = left_in_layer(exploration);
        exploration->quota = round_quota(graph, most_states - stored_count(graph));
        if (!run_phase(exploration, expand_shard, states) || !run_phase(exploration, admit_post, states) ||
            !make_vertices(graph))
            return false;
        graph->depth += !left_in_layer(exploration);
    }
    return graph_is_complete(graph) || run_phase(exploration, judge_frontier, stored_count(graph));
}

bool explore(Graph *graph, StateNumber *faulty) {
    const size_t mailbag_count = (size_t)graph->shard_count * graph->shard_count;
    Exploration exploration = {
        .graph = graph,
        .explorers = calloc_apart(graph->request.threads, sizeof(Explorer)),
        .mailbags = calloc_apart(mailbag_count, sizeof(Mailbag)),
        .progress = calloc(graph->shard_count, sizeof(Progress)),
    };
    bool is_done = false;
    if (exploration.explorers && exploration.mailbags && exploration.progress) {
        for (uint32_t i = 0; i < graph->shard_count; i++)
            exploration.progress[i].faulty = NO_STATE;
        is_done = run_rounds(&exploration);
        *faulty = first_faulty(&exploration);
        for (unsigned i = 0; i < graph->request.threads; i++)
            close_explorer(&exploration.explorers[i]);
        for (size_t i = 0; i < mailbag_count; i++)
            block_free(&exploration.mailbags[i].words, graph->budget);
    } else {
        budget_halt(graph->budget, STOP_MEMORY);
    }
    free(exploration.explorers);
    free(exploration.mailbags);
    free(exploration.progress);
    return is_done;
}
