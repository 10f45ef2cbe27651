/* Fights: positions that are judged by the worth of what is won and lost. A side plays along the trajectories
 * of its attack zones, or stops. Moves of high quality use up little depth, so forcing lines go deep. */
#ifndef ABG_GEOMETRY_GRAMMAR_FIGHT_H
#define ABG_GEOMETRY_GRAMMAR_FIGHT_H

#include "runtime/geometry/grammar/tree.h"

/* A runner that is farther from its goal has no zone. */
enum { RUN_HORIZON = 4 };

/* Returns the share of its goal's gain that a runner has at so many steps from it. */
int64_t fight_run_worth(const Scene *scene, const Piece *runner, int32_t length, bool is_unopposed);

/* Gives the moves of the position in the scene their zones, their order and their cost. */
Planner fight_plan;

/* Brings in the dormant moves of a node whose zones would have helped against the line that begins at
 * `refutation`, where the enemy is to move. */
void fight_bring_in(Tree *tree, Node *node, const Node *refutation);

/* Returns the score of the scene's position as it stands. */
int64_t fight_appraise(const Scene *scene);

/* Returns the priceless piece of the side to move that is under attack in the scene, or NULL. */
const Piece *fight_find_check(const Scene *scene);

/* Returns a bound on a node's score at a depth: a lower one if it is at least `target`, and otherwise an
 * upper one. It means nothing if the tree has stopped. */
int64_t fight_search(Tree *tree, Node *node, int64_t target, int32_t depth);

/* Returns whether a short search leaves `side` with most of a promotion's gain, or better. */
bool fight_is_won(Tree *tree, Node *node, int side);

#endif
