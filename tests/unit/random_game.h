/* Random games that are well typed, and whose rules never fault. */
#ifndef ABG_TESTS_RANDOM_GAME_H
#define ABG_TESTS_RANDOM_GAME_H

#include <stdint.h>

#include "runtime/base/text.h"

/* What a game has, and what may be written at a place in it. */
typedef enum {
    /* The caller asks for these. */
    TINY = 1 << 0,      /* few enough states to solve */
    SYMMETRIC = 1 << 1, /* seldom anything that tells one direction or side from another */
    VEILED = 1 << 2, /* the same game, with each value behind a test that the compiler cannot see through */

    /* These follow from the seed. */
    ROOMY = 1 << 3,
    WIDE = 1 << 4, /* sets of five words or more */
    LOPSIDED = 1 << 5,
    GRID = 1 << 6,
    GRAPH = 1 << 7,
    SETS = 1 << 8,  /* pieces are kept as sets */
    UNITS = 1 << 9, /* every piece is a unit */
    MARKS = 1 << 10,
    COUNTERS = 1 << 11,
    ARRAYS = 1 << 12,
    WALLS = 1 << 13,
    GUARDS = 1 << 14, /* one more kind, of units */
    DEFINITIONS = 1 << 15,
    SHARED = 1 << 16, /* the board is; only with UNITS */
    UNSHARED = 1 << 17,

    /* These hold except within a production that bars them. */
    ATTACKS = 1 << 18,
    LOOK_AHEAD = 1 << 19,
    RECORD = 1 << 20,
    CALLS = 1 << 21,

    /* Such a value has a local name. */
    POINT_IN_SCOPE = 1 << 22,
    NUMBER_IN_SCOPE = 1 << 23,
    SET_IN_SCOPE = 1 << 24,
} Feature;

/* Appends the source of the game that a seed stands for. */
void random_game_write(uint64_t seed, unsigned features, Text *source);

/* Calls `check` with the seeds from 0, or from $ABG_TEST_SEED: `count` of them, or $ABG_TEST_GAMES. */
void for_each_seed(uint64_t count, void (*check)(uint64_t seed, void *context), void *context);

#endif
