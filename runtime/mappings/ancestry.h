/* Recovers a line of play from a position alone, in a game where each move of the start can be made once. */
#ifndef ABG_MAPPINGS_ANCESTRY_H
#define ABG_MAPPINGS_ANCESTRY_H

#include "runtime/mappings/link.h"

/* Replaces the list with legal moves that lead from the start to an unfinished `state`. Returns false if it
 * finds none, which does not show that there are none. */
bool ancestry_find(Referee *referee, const State *state, MoveList *moves, Budget *budget);

#endif
