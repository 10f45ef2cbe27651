/* Conclusive strategies: those that work even if each part is announced before the other side chooses. */
#ifndef ABG_SEARCH_CONCURRENT_CONCLUSIVE_H
#define ABG_SEARCH_CONCURRENT_CONCLUSIVE_H

#include "runtime/search/concurrent/duel.h"
#include "runtime/search/solve.h"

/* What a side is sure of, from worst to best. */
typedef enum {
    SURE_OF_NOTHING,
    SURE_TO_HOLD,   /* it does not lose, but the other side may keep it in danger for ever */
    SURE_OF_SAFETY, /* it forces a state from which it cannot lose */
    SURE_TO_WIN,
} Surety;

/* Explores, and fills in what each side can force in each state. Unless `needs_every_state`, it stops once
 * the position is seen to be won, and the turns are then only enough. */
bool conclusive_solve(Duel *duel, bool needs_every_state, Error *error);

/* Returns what the side is sure of in a state. */
Surety conclusive_surety(const Junction *junction, int side);

/* Returns what it is sure of after a part, and sets `*turns` to how many that takes, this one included. */
Surety conclusive_rate(const Duel *duel, const Junction *junction, int side, uint32_t part, uint32_t *turns);

/* Returns a part that makes the side sure of the most, and soonest. */
uint32_t conclusive_part(const Duel *duel, const Junction *junction, int side);

/* Gives the next step of that part, for the side to move on the line of the Duel `context`. */
bool conclusive_ask(void *context, SolverQuestion question, RatedMove *answer, Error *error);

#endif
