#include "runtime/search/graph/graph.h"

#include <stdlib.h>

#include "runtime/game/state.h"
#include "runtime/game/state_table.h"
#include "runtime/search/graph/explore.h"

enum {
    SHARDS_A_THREAD = 4, /* so that a thread that is held up can leave some of its part to others */
    MOST_SHARDS = 128,
    LEAST_SHARDED = 1 << 16, /* in states */
    SHARD_MEMORY = 8 << 20,  /* a budget with less for each shard would go on their overheads */
};

static uint32_t choose_shard_count(GraphRequest request, const Budget *budget) {
    if (request.threads < 2 || (request.most_states && request.most_states < LEAST_SHARDED))
        return 1;
    size_t count = (size_t)request.threads * SHARDS_A_THREAD;
    if (budget->memory_limit && count > budget->memory_limit / SHARD_MEMORY)
        count = budget->memory_limit / SHARD_MEMORY + 1;
    return count < MOST_SHARDS ? (uint32_t)count : MOST_SHARDS;
}

static bool open_graph(Graph *graph, Line *line, GraphRequest request, Budget *budget) {
    const Program *program = line_referee(line)->program;
    const uint32_t shard_count = choose_shard_count(request, budget);
    if (!request.threads || request.threads > shard_count)
        request.threads = shard_count;
    *graph = (Graph){.line = line, .budget = budget, .request = request};
    graph->shards = calloc_apart(shard_count, sizeof(Shard));
    graph->packer = packer_new(program);
    graph->scratch = state_new(program, 3);
    if (!graph->shards || !graph->packer || !graph->scratch)
        return false;
    graph->shard_count = shard_count;
    graph->key = calloc(packer_most_words(graph->packer), sizeof(Word));
    /* The forbidden states of the line need not be symmetric. */
    return graph->key && (program->repetition == REPETITION_FORBIDDEN ||
                          folding_open(&graph->folding, program, line_state(line), request.may_merge_units));
}

static StateNumber parent_of(const Graph *graph, StateNumber number) {
    const StateNumber bin = number / BIN_TARGETS;
    const StateNumber *parents = graph->shards[bin % graph->shard_count].parents.bytes;
    return parents[bin / graph->shard_count * BIN_TARGETS + number % BIN_TARGETS];
}

/* Plays on `state` a move to the state of this number, or with NO_STATE, one that meets a fault. */
static Move play_towards(Graph *graph, State *state, StateNumber number) {
    Referee *referee = line_referee(graph->line);
    MoveList moves = {0};
    Move found = NO_MOVE;
    if (!referee_moves(referee, state, &moves))
        referee_outcome(referee, state, DRAWS_SET_ASIDE);
    for (size_t i = 0; i < moves.count && found == NO_MOVE && !referee_has_fault(referee); i++) {
        const StateNumber next = graph_follow(graph, state, moves.moves[i]);
        if (number == NO_STATE ? referee_has_fault(referee) : next == number)
            found = moves.moves[i];
    }
    if (found != NO_MOVE && number != NO_STATE)
        referee_apply(referee, state, found);
    move_list_free(&moves);
    return found;
}

/* Meets the fault again on the line's own referee, and reports it with the way there. */
static bool report_fault(Graph *graph, StateNumber faulty, Error *error) {
    const Program *program = line_referee(graph->line)->program;
    size_t length = 0;
    for (StateNumber each = faulty; each != graph->root; each = parent_of(graph, each))
        length++;
    Move *path = calloc(length + 1, sizeof *path);
    StateNumber *numbers = calloc(length + 1, sizeof *numbers);
    State *state = state_new(program, 1);
    if (path && numbers && state) {
        numbers[length] = NO_STATE;
        for (size_t i = length; i--; faulty = parent_of(graph, faulty))
            numbers[i] = faulty;
        state_copy(program, state, line_state(graph->line));
        for (size_t i = 0; i <= length; i++)
            path[i] = play_towards(graph, state, numbers[i]);
        line_take_fault_after(graph->line, path, length + (path[length] != NO_MOVE), error);
    } else {
        error_out_of_memory(error);
    }
    free(path);
    free(numbers);
    free(state);
    return false;
}

bool graph_explore(Graph *graph, Line *line, GraphRequest request, Budget *budget, Error *error) {
    if (!open_graph(graph, line, request, budget))
        return error_out_of_memory(error);
    budget->activity = "finding states";
    StateNumber faulty = NO_STATE;
    if (explore(graph, &faulty))
        return true;
    if (faulty == NO_STATE)
        return budget_error(budget, error);
    if (request.detail == GRAPH_WITH_PARENTS)
        return report_fault(graph, faulty, error);
    /* Faults are rare, so the way to one is found by exploring again. */
    graph_free(graph);
    request.detail = GRAPH_WITH_PARENTS;
    return graph_explore(graph, line, request, budget, error);
}

bool graph_analyse(Graph *graph) {
    Budget *budget = graph->budget;
    Journal journals[MOST_SHARDS];
    for (uint32_t i = 0; i < graph->shard_count; i++)
        journals[i] = graph->shards[i].journal;
    Edges edges;
    const Retrograde problem = {.vertices = graph->vertices.bytes,
                                .count = graph->vertex_count,
                                .edges = &edges,
                                .threads = graph->request.threads};
    budget->activity = "sorting moves";
    const bool is_done =
        edges_reverse(&edges, journals, graph->shard_count, problem.count, problem.threads, budget) &&
        retrograde_analyse(&problem, budget);
    edges_free(&edges, budget);
    return is_done;
}

bool graph_is_complete(const Graph *graph) {
    for (uint32_t i = 0; i < graph->shard_count; i++)
        if (graph->shards[i].expanded < graph->shards[i].store.count)
            return false;
    return true;
}

uint64_t graph_state_count(const Graph *graph) {
    uint64_t count = 0;
    for (uint32_t i = 0; i < graph->shard_count; i++)
        count += graph->shards[i].between_turns;
    return count;
}

/* Folds the first of the scratch states, and returns how many it stands for. */
static uint32_t fold_scratch(Graph *graph) {
    const Program *program = line_referee(graph->line)->program;
    return folding_fold(&graph->folding, graph->scratch, state_at(program, graph->scratch, 1));
}

uint32_t graph_weight(Graph *graph, uint32_t shard, StateNumber local) {
    if (!graph->folding.count)
        return 1;
    packer_unpack(graph->packer, store_words(&graph->shards[shard].store, local), graph->scratch);
    return fold_scratch(graph);
}

StateNumber graph_follow(Graph *graph, const State *state, Move move) {
    Referee *referee = line_referee(graph->line);
    state_copy(referee->program, graph->scratch, state);
    referee_apply(referee, graph->scratch, move);
    graph->budget->nodes++;
    if (referee_has_fault(referee))
        return NO_STATE;
    fold_scratch(graph);
    const Key key = key_of_words(graph->key, packer_pack(graph->packer, graph->scratch, graph->key));
    const uint32_t shard = graph_shard_of(graph, key_hash(key.words, key.length));
    const StateNumber local = store_find(&graph->shards[shard].store, &key);
    return local == NO_STATE ? NO_STATE : (StateNumber)graph_number(graph, shard, local);
}

/* The states of one turn that keep a win, found breadth first. Each one's value is the first step to it. */
typedef struct {
    Graph *graph;
    StateTable states;
    unsigned verdict;
    uint32_t turns;
    State *present, *next;
    MoveList legal;
} TurnSearch;

/* Goes on from an entry. Returns the first step of a whole turn, if one ends here. */
static Move extend_turn(TurnSearch *search, uint32_t entry) {
    Referee *referee = line_referee(search->graph->line);
    state_table_fetch(&search->states, entry, search->present);
    search->legal.count = 0;
    referee_moves(referee, search->present, &search->legal);
    for (size_t i = 0; i < search->legal.count; i++) {
        const Move move = search->legal.moves[i];
        const StateNumber number = graph_follow(search->graph, search->present, move);
        const Vertex vertex = number == NO_STATE ? (Vertex){0} : *graph_vertex(search->graph, number);
        if (vertex.verdict != search->verdict || vertex_turns_before(vertex) > search->turns)
            continue;
        const Move first = entry ? (Move)*state_table_value(&search->states, entry) : move;
        if (!vertex.is_mid_turn)
            return first;
        state_copy(referee->program, search->next, search->present);
        referee_apply(referee, search->next, move);
        const uint32_t count = search->states.count;
        if (state_table_add(&search->states, search->next, 0) == count)
            *state_table_value(&search->states, count) = (uint64_t)first;
    }
    return NO_MOVE;
}

Move graph_winning_step(Graph *graph, const State *state, uint32_t turns) {
    Referee *referee = line_referee(graph->line);
    const Program *program = referee->program;
    State *room = state_new(program, 2);
    if (!room) {
        referee_lack_memory(referee);
        return NO_MOVE;
    }
    TurnSearch search = {.graph = graph,
                         .states = {.program = program, .budget = graph->budget},
                         .verdict = VERDICT_WIN + (unsigned)state_mover(program, state),
                         .turns = turns,
                         .present = room,
                         .next = state_at(program, room, 1)};
    state_copy(program, search.present, state);
    state_table_add(&search.states, state, 0);
    Move step = NO_MOVE;
    for (uint32_t entry = 0; entry < search.states.count && step == NO_MOVE; entry++)
        step = extend_turn(&search, entry);
    move_list_free(&search.legal);
    state_table_free(&search.states);
    free(room);
    return step;
}

void graph_free(Graph *graph) {
    for (uint32_t i = 0; i < graph->shard_count; i++) {
        store_free(&graph->shards[i].store, graph->budget);
        block_free(&graph->shards[i].parents, graph->budget);
        journal_free(&graph->shards[i].journal, graph->budget);
    }
    block_free(&graph->vertices, graph->budget);
    folding_free(&graph->folding);
    free(graph->shards);
    free(graph->packer);
    free(graph->key);
    free(graph->scratch);
}
