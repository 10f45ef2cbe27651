/* The end of the game, with `me` to move. Each function returns an outcome as program.h packs it. */
#ifndef ABG_LOWER_OUTCOME_H
#define ABG_LOWER_OUTCOME_H

#include "compiler/lower/entries/rows.h"

/* Tries the targets between turns, given whether `me` is stuck. It is a fault if `me` is, and none holds. */
Int target_outcome(Lowering *lowering, Stuckness stuckness);

/* What to write where a target holds. It is given the outcome, and must return from the function. */
typedef struct {
    void (*write)(Lowering *lowering, Int outcome, const void *context);
    const void *context;
} Ending;

/* What is worth remembering of a state in which no target holds, for trying them after a turn. */
typedef struct {
    Rows **rows; /* by target and side; NULL where there is nothing */
    Cell likely; /* for the caller to write: likely_point() of the last move */
} Watch;

/* Returns that, for the present state. */
const Watch *watch_targets(Lowering *lowering);

/* Try only the targets that the other side's turn could have brought about, taking `me` not to be
 * stuck: written out here, and as a call. `watch` may be NULL. */
void try_targets_after_turn(Lowering *lowering, const Watch *watch, Ending ending);
Int target_outcome_after_turn(Lowering *lowering);

/* Returns the outcome after the other side's turn without the history draws, or returns it from the function.
 */
Int outcome_after_turn(Lowering *lowering, const Watch *watch);

/* Returns what repetition and quiet turns make of the game, between turns, in a position that has
 * occurred so many times. */
Int history_outcome(Lowering *lowering, Int occurrences);

/* Returns whether repeating a position can end the game. */
bool ends_by_repetition(const Lowering *lowering);

/* Returns how the game stands, in any state. */
Int full_outcome(Lowering *lowering, Int applies_draws);

/* The same with the draws applied, sharing code with a playout so that less is compiled for one. */
Int playout_outcome(Lowering *lowering);

#endif
