/* The strategic tree: alpha-beta over goals, each achieved on a part of the board that no earlier one
 * touched. */
#ifndef ABG_STRATEGIC_RANKING_H
#define ABG_STRATEGIC_RANKING_H

#include "runtime/goals/strategic/instance.h"

enum { DEEPEST_STRATEGY = 8 };

/* The goals that are expected in turn. A side that has none is passed over. */
typedef struct {
    Instance steps[DEEPEST_STRATEGY];
    uint32_t count;
} GoalLine;

typedef struct {
    Instance instance;
    int64_t score;     /* its gain, less what the other side then gains on balance */
    GoalLine forecast; /* beginning with it */
} RankedGoal;

typedef struct {
    RankedGoal *prospects; /* best first, in the matcher's arena */
    size_t count;
    size_t matched; /* the mover's instances, before the width cut them down */
    uint32_t depth; /* that was finished */
} Ranking;

/* Ranks the mover's goals by a search of `depth` goals, from 1 to DEEPEST_STRATEGY, among the `width` of each
 * side that gain most. If the budget runs out the ranking is that of a lesser depth. The caller tests the
 * referee for a fault. */
Ranking ranking_make(Matcher *matcher, const State *state, uint32_t depth, size_t width);

#endif
