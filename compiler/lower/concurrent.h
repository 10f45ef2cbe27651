/* Concurrent turns: a hidden choice for each unit, and then all arrive at once. The pending field is 1
 * more than the number of the unit that chooses next, or 0 at a turn's first choice. */
#ifndef ABG_LOWER_CONCURRENT_H
#define ABG_LOWER_CONCURRENT_H

#include "compiler/lower/sink.h"

/* Sets `from` to the point of the unit that chooses now, and returns where it may go. That is nowhere
 * unless it is a unit of this rule's kind. */
Set unit_options(Lowering *lowering, const MoveRule *rule, Int *from);

/* Offers the choices of that unit. */
void offer_unit_steps(Lowering *lowering, Sink *sink);

/* Records its choice. Returns whether another of `me`'s units has still to choose. */
Int choose_for_unit(Lowering *lowering, const MoveRule *rule, Int move);

/* Moves a side's units to their chosen points, and leaves where they came from in their place. */
void arrive(Lowering *lowering, int side);

/* Runs `each move`, the arrivals, `resolve` and `after move`, once all the choices are made. */
void carry_out_turn(Lowering *lowering);

/* Follows `me`'s last choice. Returns from the function if the other side has still to choose, and
 * otherwise carries out the turn. */
void end_choices(Lowering *lowering);

/* Under `turns together`, gives the move to the first side that has a unit to choose for, or to the
 * second if it alone is stuck. */
void find_first_chooser(Lowering *lowering);

#endif
