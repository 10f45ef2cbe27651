/* The solver of solve.h, as the methods that are built on it see it. */
#ifndef ABG_SEARCH_EXACT_SOLVER_H
#define ABG_SEARCH_EXACT_SOLVER_H

#include "runtime/search/exact/quest.h"

struct Solver {
    Prover prover;
    Searches searches;
    uint64_t last_node; /* a question is given up when the budget has counted so many */
};

/* Rates the line's position as solver_ask() does. If it returns false, the prover is stopped or the
 * nodes are spent, and the answer holds what is proved so far. */
bool solver_rate(Solver *solver, SolverQuestion question, RatedMove *answer);

/* Fills in a solution afresh. It returns false as solver_rate() does, or on an error. */
bool solver_solve(Solver *solver, const SolveRequest *request, Solution *solution, Error *error);

#endif
