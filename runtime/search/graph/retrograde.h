/* Retrograde analysis: from the finished states backwards, who wins each of the others, and how soon. */
#ifndef ABG_SEARCH_RETROGRADE_H
#define ABG_SEARCH_RETROGRADE_H

#include "runtime/ir/program.h"
#include "runtime/search/graph/edges.h"

enum { VERTEX_NUMBER_BITS = 28, GREATEST_VERTEX_NUMBER = (1 << VERTEX_NUMBER_BITS) - 1 };

/* What the analysis needs to know of a state. */
typedef struct {
    uint32_t number : VERTEX_NUMBER_BITS; /* of its moves, or once it is won, of the turns to the end */
    uint32_t verdict : 2;
    uint32_t mover : 1;
    uint32_t is_mid_turn : 1;
} Vertex;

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

/* Returns whether a side wins the state. */
static inline bool vertex_is_won(Vertex vertex) {
    return vertex.verdict >= VERDICT_WIN;
}

/* Returns the turns to the end from before a move into a won state. */
static inline uint32_t vertex_turns_before(Vertex vertex) {
    return (uint32_t)vertex.number + (!vertex.is_mid_turn && vertex.number < GREATEST_VERTEX_NUMBER);
}

#endif
