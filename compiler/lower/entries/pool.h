/* Games in which every move uses up one point of a set, the same for both sides. A playout then keeps
 * the points that are left in a list, and need not look at the board to draw one. */
#ifndef ABG_LOWER_POOL_H
#define ABG_LOWER_POOL_H

#include "compiler/lower/lowering.h"

/* Returns the game's one rule if it is such a game, and otherwise NULL. */
const MoveRule *pooled_rule(Lowering *lowering);

/* Puts that rule's points in the pool, and returns their number. */
Int fill_pool(Lowering *lowering, const MoveRule *rule);

/* Carries out that rule's move at a point. */
void perform_placement(Lowering *lowering, const MoveRule *rule, Int point);

#endif
