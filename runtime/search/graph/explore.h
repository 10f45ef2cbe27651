/* The rounds in which a graph grows. Only graph.c uses this. */
#ifndef ABG_SEARCH_EXPLORE_H
#define ABG_SEARCH_EXPLORE_H

#include "runtime/search/graph/graph.h"

/* Fills an empty graph from its line's position, and sets its root. Returns false if the budget runs out,
 * or if the rules go wrong in a state or in a move from it, when `*faulty` is set to that state. */
bool explore(Graph *graph, StateNumber *faulty);

#endif
