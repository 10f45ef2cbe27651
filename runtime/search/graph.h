/* The states that can be reached from a position, found breadth first.
 *
 * The two history draws are set aside. Where repetition is forbidden, the states of the line so far
 * stay forbidden, but a state's moves do not depend on the way to it. */
#ifndef ABG_SEARCH_GRAPH_H
#define ABG_SEARCH_GRAPH_H

#include "runtime/game/line.h"
#include "runtime/search/edges.h"
#include "runtime/search/packing.h"

enum { VERTEX_NUMBER_BITS = 28, GREATEST_VERTEX_NUMBER = (1 << VERTEX_NUMBER_BITS) - 1 };

/* What a solver needs to know of a state. */
typedef struct {
    uint32_t number : VERTEX_NUMBER_BITS; /* of its moves; 0 if it is finished or was not expanded */
    uint32_t verdict : 2;
    uint32_t mover : 1;
    uint32_t is_mid_turn : 1;
} Vertex;

typedef enum { GRAPH_STATES_ONLY, GRAPH_WITH_MOVES } GraphDetail;

/* The position is state 0. */
typedef struct {
    Line *line;
    Budget *budget;
    GraphDetail detail;
    Store store;
    StateNumber expanded;   /* the states before this one have had their moves made */
    uint64_t depth;         /* which is so for every state fewer than this many moves away */
    uint64_t between_turns; /* how many of the states are not in the middle of a turn */
    Block parents;          /* while exploring: the state from which each was first reached */
    Block vertices;         /* one a state, with GRAPH_WITH_MOVES; so are the edges */
    Edges edges;

    Packer *packer;
    Word *key;        /* room for one */
    State *successor; /* the state that graph_follow() last made */
} Graph;

/* Explores from the line's position until no state is left, or about `most_states` are known. Fails on
 * a fault or when the budget runs out. Either way the graph is to be released with graph_free(). */
bool graph_explore(Graph *graph, Line *line, Budget *budget, GraphDetail detail, uint64_t most_states,
                   Error *error);

/* Returns whether every reachable state was found and expanded. */
static inline bool graph_is_complete(const Graph *graph) {
    return graph->expanded == graph->store.count;
}

/* Returns a state's vertex, in a graph with moves. */
static inline Vertex *graph_vertex(const Graph *graph, StateNumber number) {
    return (Vertex *)graph->vertices.bytes + number;
}

/* Returns the number of the state after a legal move, or NO_STATE if it is not known. */
StateNumber graph_follow(Graph *graph, const State *state, Move move);

/* Releases its memory. */
void graph_free(Graph *graph);

#endif
