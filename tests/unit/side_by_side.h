/* Two compilations of one game, played move for move. */
#ifndef ABG_TESTS_SIDE_BY_SIDE_H
#define ABG_TESTS_SIDE_BY_SIDE_H

#include "tests/unit/sitting.h"

/* Padding is kept, so that states compare as bytes. */
enum { UNOPTIMISED = ALL_PASSES & ~(1 << PASS_PADDING) };

/* Asserts that they agree on moves, states and outcomes, and that each step that is looked at in a playout
 * of `optimised` is a move of `plain`. A game that ends begins again. */
void play_side_by_side(Sitting *plain, Sitting *optimised, uint64_t seed, int move_count);

#endif
