/* Strategic search from end to end: rank the goals, and verify them in turn until one holds. */
#ifndef ABG_STRATEGIC_STRATEGY_H
#define ABG_STRATEGIC_STRATEGY_H

#include "runtime/goals/strategic/ranking.h"
#include "runtime/goals/strategic/tactics.h"

enum { USUAL_DEPTH = 2, USUAL_WIDTH = 32, USUAL_EFFORT = 2000 };

typedef struct {
    uint32_t depth;  /* from 1 to DEEPEST_STRATEGY */
    size_t width;    /* how many of each side's instances are searched */
    uint64_t effort; /* the nodes for each plan */
} StrategyRequest;

/* All of it lies in the matcher's arena. */
typedef struct {
    Ranking ranking;
    Verdict *verdicts;       /* of the dropped prospects, which are the first, and then of the theme */
    size_t dropped;          /* how many */
    const RankedGoal *theme; /* NULL if every one was dropped */
} StrategicChoice;

/* Fails, saying why, unless the game has models and the sides take turns. */
bool strategy_suits(const Program *program, Error *error);

/* Chooses a theme in the line's present position, for which the matcher was opened. A budget that runs out is
 * no failure: it lessens the depth, and drops the goals that need a search. */
bool strategy_choose(Matcher *matcher, Line *line, StrategyRequest request, StrategicChoice *strategy,
                     Error *error);

/* Returns the move of an ordinary search, for want of a theme; or NO_MOVE with an error. */
Move strategy_fall_back(Line *line, Budget *budget, Error *error);

#endif
