/* Retrograde analysis of one array of vertices, which threads share: from the finished states backwards, who
 * wins each of the others, and how soon. The endgame tables use it; a graph's shards have backward.c. */
#ifndef ABG_SEARCH_GRAPH_RETROGRADE_H
#define ABG_SEARCH_GRAPH_RETROGRADE_H

#include "runtime/search/graph/edges.h"
#include "runtime/search/graph/vertex.h"

typedef struct {
    Vertex *vertices;
    size_t count;
    const Edges *edges;

    /* The first so many stand for results that are known already, in rising order of their turns. Any
     * other that is won at first is a finished game. */
    size_t known_count;

    /* Each vertex calls its mover the first side, and every move passes the turn. */
    bool is_relative;
    unsigned threads;
} Retrograde;

/* Gives a verdict to each state that a side can force to its win. Its number is then how many turns, the
 * present one included, that takes if the winner hurries and the loser delays. The other states are draws
 * if every move is among the edges; if not, they are unknown, and the numbers are only upper bounds.
 * Returns false if the budget runs out. */
bool retrograde_analyse(const Retrograde *problem, Budget *budget);

#endif
