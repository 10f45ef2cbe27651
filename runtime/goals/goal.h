/* A goal with its arguments bound: one of the file's, `win`, or several joined by `and`, `or` and `not`. */
#ifndef ABG_GOALS_GOAL_H
#define ABG_GOALS_GOAL_H

#include "runtime/game/game.h"

enum { MAX_ATOMS = 16, MAX_GOAL_TEXT = 400, NO_ORDER = -1 };

/* A goal that is not made of others. */
typedef struct {
    const GoalRule *rule;
    Move instance;
    int owner;
    bool is_win;
    bool is_negated; /* the whole needs it not to have been achieved */
} Atom;

/* It holds no memory of its own, and may be copied. The attacker wants it to come true, and the defender does
 * not. A text that is true from the start, such as `not g`, stands for the other side's opposite goal. */
typedef struct {
    int attacker;
    bool is_reversed; /* the attacker is not the side for which the text was read */
    bool has_tries;   /* each part that is to be achieved has this hint */
    bool has_matters;
    uint32_t atom_count, step_count;
    Atom atoms[MAX_ATOMS];
    GoalStep steps[2 * MAX_ATOMS]; /* without GOAL_NOT; a part's `goal` is an atom */
    char text[MAX_GOAL_TEXT];
} Goal;

/* Which atoms have been achieved, or have failed, on the way to a state. Zero is none. */
typedef uint32_t Latches;

/* Reads `capture(c5) or connect(a1, b2)` as a goal of `side` in `state`. */
bool goal_read(Goal *goal, Referee *referee, const State *state, int side, const char *text, Error *error);

/* Returns TESTED_ACHIEVED, TESTED_FAILED, or else a number of moves that the attacker needs, which is only as
 * exact as `order` requires and is 0 for NO_ORDER. `outcome` is the state's. It brings the latches up to
 * date. */
int64_t goal_test(const Goal *goal, Referee *referee, const State *state, Outcome outcome, int order,
                  Latches *latches);

/* Append the points that the hints give, each as MAX_TIERS times the point plus its tier: where an attack of
 * this order may begin; and where the defender might spoil a proof that uses the points of `zone`. */
void goal_tries(const Goal *goal, Referee *referee, const State *state, Latches latches, int order,
                MoveList *points);
void goal_matters(const Goal *goal, Referee *referee, const State *state, Latches latches, const Word *zone,
                  MoveList *points);

#endif
