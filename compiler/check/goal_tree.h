/* The goal tree: how winning depends on the file's own definitions, and where goals, models and plans hang.
 */
#ifndef ABG_CHECK_GOAL_TREE_H
#define ABG_CHECK_GOAL_TREE_H

#include "compiler/check/checker.h"

/* Makes the first concept, which is winning, and those of the definitions that it depends on. */
void goal_tree_derive(Checker *checker);

/* Returns the concept of this sort and name, new if need be. */
uint32_t goal_tree_concept(Checker *checker, ConceptSort sort, const char *name);

/* Hangs a concept under another, or under its opposite, unless it hangs there already. */
void goal_tree_link(Checker *checker, ConceptLink link);

/* Hangs a concept under the node that follows `serves`: NAME, or `not NAME` for undoing the other side's. */
void goal_tree_serve(Checker *checker, uint32_t concept, const Node *node);

/* Hangs what has no place yet: a goal that avoids another under the opposite of that, and the rest under
 * winning. */
void goal_tree_finish(Checker *checker);

#endif
