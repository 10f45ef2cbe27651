/* The search of a race. It asks of one side at a time whether it can force a win, and has no depth: a branch
 * ends where the zones' statuses answer that, or where a position comes again. */
#ifndef ABG_GEOMETRY_GRAMMAR_RACE_SEARCH_H
#define ABG_GEOMETRY_GRAMMAR_RACE_SEARCH_H

#include "runtime/geometry/grammar/tree.h"

/* Gives the moves of the race in the scene their zones and their order. */
Planner race_plan;

/* Returns whether `side` forces a win from a node. The root's own statuses are not taken for an answer, so
 * that a move is found. It means nothing if the tree has stopped. */
bool race_search(Tree *tree, Node *node, int side);

/* Returns whether the search so far has found that `side` wins from a node. */
static inline bool race_is_won(const Node *node, int side) {
    return node->height[side] > 0;
}

#endif
