#include "runtime/search/graph.h"

#include <stdlib.h>

#include "runtime/game/state.h"

enum { BATCH_STATES = 96, BATCH_WORDS = 2048 };

/* A state that has been made, and waits with others to be looked up. */
typedef struct {
    Key key;
    StateNumber parent;
    bool is_mid_turn;
} Arrival;

typedef struct {
    Graph *graph;
    Referee *referee;
    const Program *program;
    State *state, *next;
    MoveList moves;
    Arrival arrivals[BATCH_STATES];
    size_t arrival_count;
    Word *words; /* the arrivals' keys: BATCH_WORDS, and room for one more */
    size_t word_count;
} Explorer;

static bool admit(Graph *graph, const Arrival *arrival) {
    const size_t count = graph->store.count;
    const bool has_moves = graph->detail == GRAPH_WITH_MOVES;
    if (!block_fit(&graph->parents, (count + 1) * sizeof(StateNumber), graph->budget) ||
        (has_moves && !block_fit(&graph->vertices, (count + 1) * sizeof(Vertex), graph->budget)))
        return false;
    const StateNumber number = store_add(&graph->store, &arrival->key);
    if (number == NO_STATE)
        return false;
    if (number == count) {
        ((StateNumber *)graph->parents.bytes)[number] = arrival->parent;
        graph->between_turns += !arrival->is_mid_turn;
    }
    return !has_moves || arrival->parent == NO_STATE || edges_add(&graph->edges, arrival->parent, number);
}

static bool admit_batch(Explorer *explorer) {
    Graph *graph = explorer->graph;
    const size_t count = explorer->arrival_count;
    explorer->arrival_count = explorer->word_count = 0;
    for (size_t i = 0; i < count; i++)
        store_prefetch_key(&graph->store, &explorer->arrivals[i].key);
    for (size_t i = 0; i < count; i++)
        if (!admit(graph, &explorer->arrivals[i]))
            return false;
    return true;
}

static bool arrive(Explorer *explorer, const State *state, StateNumber parent) {
    Word *words = explorer->words + explorer->word_count;
    const size_t length = packer_pack(explorer->graph->packer, state, words);
    Arrival *arrival = &explorer->arrivals[explorer->arrival_count++];
    *arrival = (Arrival){key_of_words(words, length), parent, state_is_mid_turn(explorer->program, state)};
    explorer->word_count += length;
    store_prefetch_slot(&explorer->graph->store, &arrival->key);
    return (explorer->arrival_count < BATCH_STATES && explorer->word_count < BATCH_WORDS) ||
           admit_batch(explorer);
}

static void load(Explorer *explorer, StateNumber number) {
    const Graph *graph = explorer->graph;
    packer_unpack(graph->packer, store_words(&graph->store, number), explorer->state);
}

static void load_with_moves(Explorer *explorer, StateNumber number) {
    load(explorer, number);
    explorer->moves.count = 0;
    referee_moves(explorer->referee, explorer->state, &explorer->moves);
}

/* Fills in the vertex of the state that is loaded. Only one without moves can be finished. */
static void judge(Explorer *explorer, StateNumber number, size_t move_count) {
    const Outcome outcome =
        move_count ? (Outcome){0} : referee_outcome(explorer->referee, explorer->state, DRAWS_SET_ASIDE);
    if (explorer->graph->detail != GRAPH_WITH_MOVES)
        return;
    const int verdict = outcome.result == RESULT_WIN    ? VERDICT_WIN + outcome.winner
                        : outcome.result == RESULT_DRAW ? VERDICT_DRAW
                                                        : VERDICT_ONGOING;
    *graph_vertex(explorer->graph, number) = (Vertex){
        .number = (uint32_t)move_count,
        .verdict = (uint32_t)verdict,
        .mover = (uint32_t)state_mover(explorer->program, explorer->state),
        .is_mid_turn = state_is_mid_turn(explorer->program, explorer->state),
    };
}

/* Returns the move by which a state was first reached. */
static Move move_into(Explorer *explorer, StateNumber parent, StateNumber number) {
    load_with_moves(explorer, parent);
    for (size_t i = 0; i < explorer->moves.count; i++)
        if (graph_follow(explorer->graph, explorer->state, explorer->moves.moves[i]) == number)
            return explorer->moves.moves[i];
    return NO_MOVE;
}

/* Reports the fault that was met in a state, or in playing `failing` there unless that is NO_MOVE. */
static bool report_fault(Explorer *explorer, StateNumber number, Move failing, Error *error) {
    const StateNumber *parents = explorer->graph->parents.bytes;
    size_t length = 0;
    for (StateNumber each = number; each; each = parents[each])
        length++;
    Move *path = calloc(length + 1, sizeof *path);
    if (!path)
        return referee_take_fault(explorer->referee, error);
    const Machine faulted = explorer->referee->machine;
    explorer->referee->machine.fault = FAULT_NONE;
    path[length] = failing;
    for (size_t i = length; i--; number = parents[number])
        path[i] = move_into(explorer, parents[number], number);
    explorer->referee->machine = faulted;
    line_take_fault_after(explorer->graph->line, path, length + (failing != NO_MOVE), error);
    free(path);
    return false;
}

static bool expand(Explorer *explorer, StateNumber number, Error *error) {
    Referee *referee = explorer->referee;
    Budget *budget = explorer->graph->budget;
    load_with_moves(explorer, number);
    judge(explorer, number, explorer->moves.count);
    if (referee_has_fault(referee))
        return report_fault(explorer, number, NO_MOVE, error);
    if (explorer->moves.count > GREATEST_VERTEX_NUMBER)
        budget_halt(budget, STOP_MEMORY);
    for (size_t i = 0; i < explorer->moves.count; i++) {
        state_copy(explorer->program, explorer->next, explorer->state);
        referee_apply(referee, explorer->next, explorer->moves.moves[i]);
        if (referee_has_fault(referee))
            return report_fault(explorer, number, explorer->moves.moves[i], error);
        if (!budget_spend(budget, 1) || !arrive(explorer, explorer->next, number))
            return budget_error(budget, error);
    }
    return true;
}

/* Finds which of the states that were not expanded are finished. */
static bool judge_frontier(Explorer *explorer, Error *error) {
    Graph *graph = explorer->graph;
    for (StateNumber number = graph->expanded; number < graph->store.count; number++) {
        load(explorer, number);
        judge(explorer, number, 0);
        if (referee_has_fault(explorer->referee))
            return report_fault(explorer, number, NO_MOVE, error);
        if (number % BATCH_STATES == 0 && !budget_check(graph->budget))
            return budget_error(graph->budget, error);
    }
    return true;
}

static bool explore(Explorer *explorer, uint64_t most_states, Error *error) {
    Graph *graph = explorer->graph;
    if (!arrive(explorer, line_state(graph->line), NO_STATE) || !admit_batch(explorer))
        return budget_error(graph->budget, error);
    while (!graph_is_complete(graph) && graph->store.count < most_states) {
        const StateNumber layer_end = graph->store.count;
        for (; graph->expanded < layer_end && graph->store.count < most_states; graph->expanded++)
            if (!expand(explorer, graph->expanded, error))
                return false;
        if (!admit_batch(explorer))
            return budget_error(graph->budget, error);
        graph->depth += graph->expanded == layer_end;
    }
    return judge_frontier(explorer, error);
}

bool graph_explore(Graph *graph, Line *line, Budget *budget, GraphDetail detail, uint64_t most_states,
                   Error *error) {
    Referee *referee = line_referee(line);
    const Program *program = referee->program;
    *graph = (Graph){
        .line = line, .budget = budget, .detail = detail, .store.budget = budget, .edges.budget = budget};
    graph->packer = packer_new(program);
    if (!graph->packer)
        return error_out_of_memory(error);
    graph->key = calloc(packer_most_words(graph->packer), sizeof(Word));
    graph->successor = state_new(program, 1);
    Explorer explorer = {
        .graph = graph,
        .referee = referee,
        .program = program,
        .state = state_new(program, 1),
        .next = graph->successor,
        .words = calloc(BATCH_WORDS + packer_most_words(graph->packer), sizeof(Word)),
    };
    budget->activity = "finding states";
    const bool is_done = graph->key && explorer.state && explorer.next && explorer.words
                             ? explore(&explorer, most_states, error)
                             : error_out_of_memory(error);
    block_free(&graph->parents, budget);
    move_list_free(&explorer.moves);
    free(explorer.state);
    free(explorer.words);
    return is_done;
}

StateNumber graph_follow(Graph *graph, const State *state, Move move) {
    Referee *referee = line_referee(graph->line);
    state_copy(referee->program, graph->successor, state);
    referee_apply(referee, graph->successor, move);
    graph->budget->nodes++;
    const Key key = key_of_words(graph->key, packer_pack(graph->packer, graph->successor, graph->key));
    return store_find(&graph->store, &key);
}

void graph_free(Graph *graph) {
    store_free(&graph->store);
    edges_free(&graph->edges);
    block_free(&graph->vertices, graph->budget);
    free(graph->packer);
    free(graph->key);
    free(graph->successor);
}
