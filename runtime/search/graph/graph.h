/* The states that can be reached from a position, found breadth first, and their values.
 *
 * Each state belongs to a shard, chosen by its hash, and each shard to a rank. Work goes in rounds: the
 * shards post letters to each other, and then each takes in its own. So threads and ranks share nothing
 * within a round's half, and the result does not depend on their pace.
 *
 * The two history draws are set aside. Where repetition is forbidden, the states of the line so far
 * stay forbidden, but a state's moves do not depend on the way to it. */
#ifndef ABG_SEARCH_GRAPH_GRAPH_H
#define ABG_SEARCH_GRAPH_GRAPH_H

#include "runtime/search/graph/vertex.h"
#include "runtime/search/solve.h"

typedef enum {
    GRAPH_STATES_ONLY,
    GRAPH_WITH_VALUES,  /* by retrograde analysis */
    GRAPH_WITH_PARENTS, /* the state from which each was first reached, to find the way to a fault */
} GraphDetail;

typedef struct {
    GraphDetail detail;
    uint64_t most_states;   /* exploring stops when about so many are stored; 0 for no limit */
    bool may_merge_units;   /* see folding.h */
    unsigned threads;       /* 0 is the same as 1 */
    Facilities *facilities; /* may be NULL */
} GraphRequest;

/* Of all ranks together. */
typedef struct {
    uint64_t states;  /* between turns, symmetric ones counted apart */
    uint64_t depth;   /* every state fewer than this many moves away has been expanded */
    bool is_complete; /* every reachable state was found and expanded */
    bool merges_units;
    Tally in_play, finished; /* in a complete graph with values */
} GraphSummary;

typedef struct Graph Graph;

/* Asks about a graph with values, through the functions below. It may play on the graph's line. */
typedef bool GraphReader(Graph *graph, void *context, Error *error);

/* Explores from the line's position, and works backwards if values are wanted. Then `reader`, unless it is
 * NULL, is called on rank 0, while the other ranks answer its look-ups. All ranks call this together, and all
 * fail alike: on a fault, or when a budget runs out. The summary is filled in before the reader is called,
 * and on failure says how far the work got. */
bool graph_search(Line *line, GraphRequest request, Budget *budget, GraphSummary *summary,
                  GraphReader *reader, void *context, Error *error);

/* Each finds the vertex of a state, or of the state after a legal move. It returns false, with a vertex of
 * zeros, if that state is not known. If the memory or the disk is to blame, graph_search() will fail. */
bool graph_look_up(Graph *graph, const State *state, Vertex *vertex);
bool graph_follow(Graph *graph, const State *state, Move move, Vertex *vertex);

/* Of the moves from `state` that win in `turns`, returns one that ends the turn in the fewest steps. The
 * turns alone do not tell, where steps can go round. NO_MOVE means that there is none, or that the budget
 * stopped. */
Move graph_winning_step(Graph *graph, const State *state, uint32_t turns);

#endif
