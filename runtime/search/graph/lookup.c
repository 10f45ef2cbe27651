/* Questions about a graph that has been solved. Rank 0 asks, and the rank that has the state answers. */
#include <stdlib.h>

#include "runtime/game/state.h"
#include "runtime/game/state_table.h"
#include "runtime/search/graph/spill.h"

/* An answer holds a vertex in its low half. */
static const uint64_t FOUND = UINT64_C(1) << 32;

/* Makes the graph's key that of the first scratch state, and returns its length. */
static size_t pack_scratch(Graph *graph) {
    const Program *program = line_referee(graph->line)->program;
    folding_fold(&graph->folding, graph->scratch, state_at(program, graph->scratch, 1));
    return packer_pack(graph->packer, graph->scratch, graph->key);
}

static bool make_searchable(Graph *graph, Shard *shard) {
    if (shard->store.slots.bytes)
        return true;
    return spill_make_room(graph, store_size_for(shard->progress.count, shard->progress.width)) &&
           (!shard->is_evicted || spill_recall(graph, shard, graph->budget)) &&
           store_index(&shard->store, 0, graph->budget);
}

/* Returns the number of the state with the graph's key, or NO_GLOBAL_NUMBER if this rank does not have it. */
static GlobalNumber find_key(Graph *graph, size_t length) {
    const uint32_t address = graph_address_of_hash(graph, key_hash(graph->key, length));
    const uint32_t index = address % graph->shard_count;
    if (address >> graph->shard_bits != graph->rank)
        return NO_GLOBAL_NUMBER;
    graph->has_lost_answer = graph->has_lost_answer || !make_searchable(graph, &graph->shards[index]);
    const Key key = key_of_words(graph->key, length);
    const StateNumber local = store_find(&graph->shards[index].store, &key);
    return local == NO_STATE ? NO_GLOBAL_NUMBER : graph_number(graph, index, local);
}

GlobalNumber graph_number_of(Graph *graph, const State *state) {
    state_copy(line_referee(graph->line)->program, graph->scratch, state);
    return find_key(graph, pack_scratch(graph));
}

/* All ranks call this once they know the length of rank 0's key. */
static bool answer(Graph *graph, size_t length, Vertex *vertex) {
    cluster_broadcast(graph->cluster, graph->key, length * sizeof(Word), 0);
    const GlobalNumber number = find_key(graph, length);
    uint32_t bits = 0;
    if (number != NO_GLOBAL_NUMBER) {
        const Whereabouts place = graph_whereabouts(graph, number);
        memcpy(&bits, shard_vertices(&graph->shards[place.address % graph->shard_count]) + place.local,
               sizeof bits);
    }
    const uint64_t found = cluster_greatest(graph->cluster, number == NO_GLOBAL_NUMBER ? 0 : FOUND | bits);
    bits = (uint32_t)found;
    memcpy(vertex, &bits, sizeof bits);
    return found;
}

static bool look_up_scratch(Graph *graph, Vertex *vertex) {
    return answer(graph, cluster_greatest(graph->cluster, pack_scratch(graph)), vertex);
}

bool graph_look_up(Graph *graph, const State *state, Vertex *vertex) {
    state_copy(line_referee(graph->line)->program, graph->scratch, state);
    return look_up_scratch(graph, vertex);
}

bool graph_follow(Graph *graph, const State *state, Move move, Vertex *vertex) {
    Referee *referee = line_referee(graph->line);
    state_copy(referee->program, graph->scratch, state);
    referee_apply(referee, graph->scratch, move);
    graph->budget->nodes++;
    *vertex = (Vertex){0};
    return !referee_has_fault(referee) && look_up_scratch(graph, vertex);
}

/* A length of 0 says that there are no more questions. */
bool graph_consult(Graph *graph, GraphReader *reader, void *context, Error *error) {
    const bool is_read = graph->rank || reader(graph, context, error);
    Vertex vertex;
    for (size_t length = 0; (length = cluster_greatest(graph->cluster, 0));)
        answer(graph, length, &vertex);
    return is_read;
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
        Vertex vertex;
        graph_follow(search->graph, search->present, move, &vertex);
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
