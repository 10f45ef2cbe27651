/* Random games from a position, each move as likely as any other. */
#ifndef ABG_SEARCH_PLAYOUTS_H
#define ABG_SEARCH_PLAYOUTS_H

#include "runtime/base/budget.h"
#include "runtime/game/line.h"

/* A game that is still going on after so many moves is cut, and counts as a draw. */
enum { LONGEST_PLAYOUT = 100000 };

typedef struct {
    uint64_t playouts;
    uint64_t states; /* one for each move played */
    uint64_t wins[SIDE_COUNT], draws;
    uint64_t cut; /* of the draws */
} PlayoutTally;

/* Plays games from the line's position, one at least, until the budget stops them. A move is a node,
 * and so is a game without any. A long game that the budget interrupts is left out, or cut if it is
 * the first. Fails only on a fault. The line stays as it was. On one thread, the referee's random
 * numbers and a limit on nodes fix the tally. */
bool playouts_run(Line *line, unsigned threads, Budget *budget, PlayoutTally *tally, Error *error);

#endif
