/* The solver of solve.h, as the methods that are built on it see it. */
#ifndef ABG_SEARCH_EXACT_SOLVER_H
#define ABG_SEARCH_EXACT_SOLVER_H

#include "runtime/search/exact/quest.h"

struct Solver {
    Prover prover;
    Searches searches;
    Endgame *endgame;
    uint64_t last_node; /* a question is given up when the budget has counted so many */
    double started;     /* when the budget that counts its memory did */
    size_t held;        /* that memory, between questions */
};

/* Rates the line's position as solver_ask() does. If it returns false, the prover is stopped or the
 * nodes are spent, and the answer holds what is proved so far. */
bool solver_rate(Solver *solver, SolverQuestion question, RatedMove *answer);

/* Has the searches probe the endgame tables of the line's position, building them if that takes at most
 * `most_nodes`. If they are out of reach it fails with an ERROR_INPUT that says why. */
bool solver_use_tables(Solver *solver, uint64_t most_nodes, Error *error);

/* The same if they are at hand, or cost no more than is fair after `searched` nodes of search. It fails
 * only if the budget runs out. */
bool solver_consider_tables(Solver *solver, uint64_t searched);

/* A search that may give way to another method works so many nodes, then twice as many, and so on. */
enum { FIRST_SEARCH_SPELL = 1 << 18 };

/* Fills in a solution afresh. It returns false as solver_rate() does, or on an error. */
bool solver_solve(Solver *solver, const SolveRequest *request, Solution *solution, Error *error);

#endif
