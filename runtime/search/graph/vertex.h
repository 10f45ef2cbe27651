/* A state as retrograde analysis sees it, in the graph of states and in the endgame tables alike. */
#ifndef ABG_SEARCH_GRAPH_VERTEX_H
#define ABG_SEARCH_GRAPH_VERTEX_H

#include "runtime/ir/program.h"

enum { VERTEX_NUMBER_BITS = 28, GREATEST_VERTEX_NUMBER = (1 << VERTEX_NUMBER_BITS) - 1 };

/* What the analysis needs to know of a state. */
typedef struct {
    uint32_t number : VERTEX_NUMBER_BITS; /* of its moves, or once it is won, of the turns to the end */
    uint32_t verdict : 2;
    uint32_t mover : 1;
    uint32_t is_mid_turn : 1;
} Vertex;

/* Returns whether a side wins the state. */
static inline bool vertex_is_won(Vertex vertex) {
    return vertex.verdict >= VERDICT_WIN;
}

/* Returns the turns to the end from before a move into a won state. */
static inline uint32_t vertex_turns_before(Vertex vertex) {
    return (uint32_t)vertex.number + (!vertex.is_mid_turn && vertex.number < GREATEST_VERTEX_NUMBER);
}

/* Returns an ongoing vertex once it has heard that one of its moves leads to a win with this verdict. It is
 * won in `turns` at once by its mover; by the other side only when no other move is left. */
static inline Vertex vertex_after_news(Vertex vertex, uint32_t verdict, uint32_t turns) {
    if (verdict == (uint32_t)VERDICT_WIN + vertex.mover || vertex.number == 1) {
        vertex.verdict = verdict;
        vertex.number = turns;
    } else {
        vertex.number--;
    }
    return vertex;
}

#endif
