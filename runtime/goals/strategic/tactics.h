/* Verifying a goal on the real position, by its plans or by lambda search. */
#ifndef ABG_STRATEGIC_TACTICS_H
#define ABG_STRATEGIC_TACTICS_H

#include "runtime/goals/strategic/instance.h"

/* The first four give a move. */
typedef enum {
    FINDING_PROVED,     /* the goal is obtained against every reply */
    FINDING_OBTAINED,   /* against the replies that the goal's hints name */
    FINDING_SURVIVES,   /* the other side's goal fails at low orders, which proves no safety */
    FINDING_UNVERIFIED, /* the model has no goal, so its move is only legal */
    FINDING_NO_MOVE,
    FINDING_REACHED,  /* there is nothing left to do */
    FINDING_CAN_WAIT, /* the goal would hold even if the other side moved first */
    FINDING_MISFIT,   /* the goal does not take the model's arguments */
    FINDING_REFUTED,
    FINDING_OUT_OF_BUDGET,
} GoalFinding;

typedef struct {
    GoalFinding finding;
    Move move;        /* or NO_MOVE */
    const char *plan; /* that gave the move, or that failed last; NULL for lambda search */
} Verdict;

/* Returns whether the verdict has a move. */
static inline bool verdict_holds(Verdict verdict) {
    return verdict.finding <= FINDING_UNVERIFIED;
}

/* Returns a finding in a word or a few. */
const char *finding_name(GoalFinding finding);

/* Verifies one of the mover's instances in the line's present position, with `effort` nodes for each plan
 * that has no budget of its own. It fails only on a fault, and leaves the line as it was. */
bool tactics_verify(Matcher *matcher, Line *line, Instance instance, uint64_t effort, Verdict *verdict,
                    Error *error);

/* The same for a goal of the mover's, as text, by lambda search alone. With `must_press` it is
 * dropped if it can wait, as that of a model with an inverse is. */
bool tactics_pursue(Matcher *matcher, Line *line, const char *goal, bool must_press, uint64_t effort,
                    Verdict *verdict, Error *error);

#endif
