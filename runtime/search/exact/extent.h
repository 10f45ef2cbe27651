/* A rough idea of how large a game is from some position on, from a few random walks. */
#ifndef ABG_SEARCH_EXACT_EXTENT_H
#define ABG_SEARCH_EXACT_EXTENT_H

#include "runtime/base/budget.h"
#include "runtime/game/game.h"

typedef struct {
    double states;    /* the ways to combine the values that each part of the state took; may be infinite */
    bool has_margins; /* a walk ended with a score */
} Extent;

/* Returns the extent of the game from `state`. A fault only ends the walk that meets it. */
Extent extent_estimate(Referee *referee, const State *state, Budget *budget);

#endif
