/* Keeps a prover's table in a checkpoint. All that the searches have found is there, so a later run that
 * begins with it soon comes to where this one was. */
#ifndef ABG_SEARCH_EXACT_KEEPER_H
#define ABG_SEARCH_EXACT_KEEPER_H

#include "runtime/search/exact/prover.h"

struct Keeper {
    Checkpoint *checkpoint; /* NULL if nothing is kept */
    uint64_t earlier_nodes; /* of the runs before */
    uint64_t next_look;     /* the clock is read when the budget has counted so many nodes */
    bool is_resumed;
    Error failure;
};

/* Fills a fresh prover's table from the request's checkpoint, if it has one, and has the prover save to it.
 */
bool keeper_begin(Keeper *keeper, Prover *prover, const SolveRequest *request, Error *error);

/* Saves if that is due. A failure stops the budget. */
void keeper_look(Prover *prover);

/* Saves, unless the work has met a fault. Takes and returns whether the work is done, which it is not if any
 * save has failed. */
bool keeper_end(Prover *prover, bool is_done, Error *error);

#endif
