/* The states that can be reached from a position, found breadth first.
 *
 * Each state belongs to a shard, chosen by its hash. Work goes in rounds: every shard expands some of its
 * states and posts their successors to the shards that they belong to, and then every shard takes in its
 * post. So threads share nothing within a round's half, and the result does not depend on their pace.
 *
 * The two history draws are set aside. Where repetition is forbidden, the states of the line so far
 * stay forbidden, but a state's moves do not depend on the way to it. */
#ifndef ABG_SEARCH_GRAPH_H
#define ABG_SEARCH_GRAPH_H

#include <stdalign.h>

#include "runtime/game/line.h"
#include "runtime/search/graph/folding.h"
#include "runtime/search/graph/packing.h"
#include "runtime/search/graph/retrograde.h"

typedef enum {
    GRAPH_STATES_ONLY,
    GRAPH_WITH_MOVES,   /* the vertices, and the journals of their edges */
    GRAPH_WITH_PARENTS, /* the state from which each was first reached */
} GraphDetail;

typedef struct {
    GraphDetail detail;
    uint64_t most_states; /* exploring stops when about so many are stored; 0 for no limit */
    bool may_merge_units; /* see folding.h */
    unsigned threads;     /* 0 is the same as 1 */
} GraphRequest;

typedef struct {
    alignas(APART) Store store;
    StateNumber expanded;   /* the states before this one have had their moves made */
    uint64_t between_turns; /* how many states that are not in the middle of a turn they stand for */
    Block parents;
    Journal journal; /* the moves into its states */
} Shard;

typedef struct {
    Line *line;
    Budget *budget;
    GraphRequest request;
    Shard *shards;
    uint32_t shard_count;
    StateNumber root;
    uint64_t depth; /* every state fewer than this many moves away has been expanded */
    Block vertices; /* by number; a number that is no state's has a vertex of zeros */
    size_t vertex_count;

    Folding folding;
    Packer *packer;
    Word *key;      /* room for one */
    State *scratch; /* room for three */
} Graph;

/* Explores from the line's position. Fails on a fault or when the budget runs out. Either way the graph
 * is to be released with graph_free(). */
bool graph_explore(Graph *graph, Line *line, GraphRequest request, Budget *budget, Error *error);

/* Runs retrograde analysis on a graph with moves, once. Returns false if the budget runs out. */
bool graph_analyse(Graph *graph);

/* Returns whether every reachable state was found and expanded. */
bool graph_is_complete(const Graph *graph);

/* Returns how many states between turns have been found, symmetric ones counted apart. */
uint64_t graph_state_count(const Graph *graph);

/* Returns the number in the whole graph of a shard's state. The shards take turns by whole bins, so that
 * the edges into a bin have one writer. */
static inline uint64_t graph_number(const Graph *graph, uint32_t shard, StateNumber local) {
    return ((uint64_t)local / BIN_TARGETS * graph->shard_count + shard) * BIN_TARGETS + local % BIN_TARGETS;
}

/* Returns the shard of a state with this key_hash(). */
static inline uint32_t graph_shard_of(const Graph *graph, uint64_t hash) {
    return (uint32_t)((hash >> 32) * graph->shard_count >> 32);
}

/* Returns a state's vertex, in a graph with moves. */
static inline Vertex *graph_vertex(const Graph *graph, StateNumber number) {
    return (Vertex *)graph->vertices.bytes + number;
}

/* Returns how many symmetric states a shard's state stands for. */
uint32_t graph_weight(Graph *graph, uint32_t shard, StateNumber local);

/* Returns the number of the state after a legal move, or NO_STATE if it is not known. */
StateNumber graph_follow(Graph *graph, const State *state, Move move);

/* Of the moves from `state` that win in `turns`, returns one that ends the turn in the fewest steps. The
 * turns alone do not tell, where steps can go round. NO_MOVE means that there is none, or that the budget
 * stopped. */
Move graph_winning_step(Graph *graph, const State *state, uint32_t turns);

/* Releases its memory. */
void graph_free(Graph *graph);

#endif
