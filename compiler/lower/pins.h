/* Finding the few pieces whose moves could run into a `forbid`, so that only theirs are tried.
 *
 * Where a condition can only rise with the empty points, it is false after any step of a piece if it
 * is false with that piece lifted off the board. */
#ifndef ABG_LOWER_PINS_H
#define ABG_LOWER_PINS_H

#include "compiler/lower/lowering.h"

/* Returns whether a move of the rule can reach a `forbid` of the game only by leaving its point. */
bool only_uncovers(Lowering *lowering, const MoveRule *rule);

/* Returns the points of those pieces of `me` that have such a rule and might do so. */
Set doubtful_pieces(Lowering *lowering);

/* Return `empty` and `pieces`, under the view's supposition if it has one. */
Set supposed_empty(Lowering *lowering);
Set supposed_pieces(Lowering *lowering);

#endif
