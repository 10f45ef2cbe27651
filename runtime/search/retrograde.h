/* Retrograde analysis: from the finished states backwards, who wins each of the others, and how soon. */
#ifndef ABG_SEARCH_RETROGRADE_H
#define ABG_SEARCH_RETROGRADE_H

#include "runtime/search/graph.h"

/* Gives a verdict to each state of a graph with moves that a side can force to its win. Its number is
 * then how many turns, the present one included, that takes if the winner hurries and the loser delays.
 * The other states are draws if the graph is complete; if it is not, they are unknown, and the numbers
 * are only upper bounds. Returns false if the budget runs out. */
bool retrograde_analyse(Graph *graph);

/* Returns whether a side wins the state. */
static inline bool vertex_is_won(Vertex vertex) {
    return vertex.verdict >= VERDICT_WIN;
}

/* Returns the turns to the end from before a move into a won state. */
static inline uint32_t vertex_turns_before(Vertex vertex) {
    return (uint32_t)vertex.number + (!vertex.is_mid_turn && vertex.number < GREATEST_VERTEX_NUMBER);
}

#endif
