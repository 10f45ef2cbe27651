/* The least sets of points that win for a side whose pieces stand on them, such as the lines of a game
 * of rows. They are found by trying positions on the rules, and may be incomplete or mislead, so they
 * only order moves. */
#ifndef ABG_SEARCH_EXACT_PATTERNS_H
#define ABG_SEARCH_EXACT_PATTERNS_H

#include "runtime/base/budget.h"
#include "runtime/game/game.h"

typedef struct Patterns Patterns;

/* Returns the game's patterns, or NULL if none are found or memory is short. */
Patterns *patterns_learn(Referee *referee, Budget *budget);

/* Returns how much the pieces that `side` adds between two states advance its own patterns and spoil
 * the other side's. Stopping one that lacks a single point outweighs all else. */
int32_t patterns_weigh(const Patterns *patterns, const State *before, const State *after, int side);

/* Releases them. NULL is allowed. */
void patterns_free(Patterns *patterns);

#endif
