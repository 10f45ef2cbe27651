/* A file's `strategy loses when C`: following it, and the conditions S1 to S4 under which it is right. */
#ifndef ABG_MAPPINGS_DECLARED_H
#define ABG_MAPPINGS_DECLARED_H

#include "runtime/mappings/tour.h"

/* Returns whether the game declares a strategy. */
bool declared_exists(const Program *program);

/* Returns the side that wins by it. */
int declared_winner(Referee *referee, const State *state);

/* Returns a move that keeps the win by it, or else any move. `moves` and `next` are scratch. */
Move declared_move(Referee *referee, const State *state, MoveList *moves, State *next, Budget *budget);

/* Checks it at every state from this one on. */
bool declared_check(Referee *referee, const State *state, Allowance allowance, Inspection *inspection,
                    Error *error);

#endif
