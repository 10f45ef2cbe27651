/* Making moves and ending turns, for `me`. */
#ifndef ABG_LOWER_TURN_H
#define ABG_LOWER_TURN_H

#include "compiler/lower/sink.h"

/* What to do with a general rule's move once its arguments are bound. `check`, which may be NULL,
 * hears of each parameter in turn, and whether the argument is in its domain. */
typedef struct {
    void (*check)(Lowering *lowering, const Parameter *parameter, Int is_member);
    void (*use)(Lowering *lowering, const MoveRule *rule);
} MoveVisitor;

/* Binds the arguments of a general rule's move, and calls the visitor. */
void visit_arguments(Lowering *lowering, const MoveRule *rule, Int move, const MoveVisitor *visitor);

/* Carries out one step of a serial turn, from `each move` to `after move`. */
void perform_move(Lowering *lowering, const MoveRule *rule, Int move);

/* Returns whether a `then` has been run whose rule has a candidate. If not, no step is left pending. */
Int turn_goes_on(Lowering *lowering);

/* Gives the turn to the other side, in the state and in the view. */
void pass_turn(Lowering *lowering);

/* Runs `settle` with `side` to move. */
void settle(Lowering *lowering, int side);

/* Passes the turn, counts it for `draw after`, and settles the state. */
void finish_turn(Lowering *lowering);

/* The two halves of playing a legal move: its effects, for a move by one of the rules that `offerings`
 * shows to have been offered; and the end of the turn, unless that goes on. */
void perform_offered_move(Lowering *lowering, Int move, const Offering *offerings);
void end_step(Lowering *lowering);

/* Plays a legal move, by a call. */
void apply_move(Lowering *lowering, Int move);

#endif
