/* The least sets of points that win for a side whose pieces stand on them, such as the lines of a game
 * of rows. They are found by trying positions on the rules, and may be incomplete or mislead, so they
 * only order moves. */
#ifndef ABG_SEARCH_EXACT_PATTERNS_H
#define ABG_SEARCH_EXACT_PATTERNS_H

#include "runtime/base/budget.h"
#include "runtime/game/game.h"

typedef struct Patterns Patterns;

enum {
    PATTERN_WORDS = 16,       /* a board with wider sets has none */
    PATTERN_URGENT = 1 << 18, /* a point on which the other side would win; beside one, others have 0 */
};

/* Returns the game's patterns, or NULL if none are found or memory is short. */
Patterns *patterns_learn(Referee *referee, Budget *budget);

/* Returns a point on which `side` has gained a piece between two states, or NOWHERE. */
Point patterns_point(const Patterns *patterns, const State *before, const State *after, int side);

/* Returns, by point, how much a piece there would advance the side's patterns and spoil the other's; or
 * NULL if the memory has run out. Only the `wanted` points are filled in. `depth` is 1, or one more than
 * that of an earlier call for the state before this one. */
const int32_t *patterns_weigh(Patterns *patterns, size_t depth, const State *state, int side,
                              const Word *wanted);

/* Releases them. NULL is allowed. */
void patterns_free(Patterns *patterns);

#endif
