/* The value of a concurrent game when the sides may mix their parts at random. It is the first side's chance
 * to win less its chance to lose. */
#ifndef ABG_SEARCH_CONCURRENT_MIXED_H
#define ABG_SEARCH_CONCURRENT_MIXED_H

#include "runtime/search/concurrent/duel.h"

typedef struct {
    double low, high; /* the value lies between these, but for rounding */
    double value;     /* an estimate, unless they meet */
    double *shares;   /* of the first side's parts in this turn, and then of the second's */
    uint32_t passes;
} Mixture;

/* Solves the unfinished position of a complete duel whose conclusive strategies are known. If the budget runs
 * out it fails, with the bounds so far. The caller frees `shares`, which may be NULL. */
bool mixed_solve(Duel *duel, Mixture *mixture, Error *error);

/* Returns whether the bounds meet, to six places. */
bool mixture_is_settled(const Mixture *mixture);

#endif
