/* Lambda search for the goal of winning, as the solver, the agents and certificates use it. */
#ifndef ABG_SEARCH_THREATS_H
#define ABG_SEARCH_THREATS_H

#include "runtime/search/agent.h"
#include "runtime/search/solve.h"

typedef struct Lambda Lambda;

/* The name of the method, in a solution that it found. */
#define THREATS_METHOD "lambda"

/* A search for each side's win, of the line's present position. Zero is one that has not begun. */
typedef struct {
    Lambda *searches[SIDE_COUNT];
} Threats;

/* Returns whether the game gives hints for the goal `win`, which shows that threats decide it. */
bool threats_are_hinted(const Program *program);

/* Spends about `effort` nodes more, and replaces `solution` if it proves a win or a loss, which need not be
 * the shortest. Fails on a fault or when the budget runs out. */
bool threats_solve(Threats *threats, Line *line, Budget *budget, uint64_t effort, Solution *solution,
                   Error *error);

/* Releases its memory. */
void threats_free(Threats *threats);

/* Proves wins and losses by threats alone. */
SolveMethod solve_lambda;

/* Spends a small part of an agent's budget, and fills in the empty choice if it finds a forced win. That is
 * called proved only if no draw by repetition or by quiet turns can come first. */
bool threats_choose(Line *line, Budget *budget, Choice *choice, Error *error);

/* Returns a search for the side's win, whose proofs hold against every reply; or NULL with an error. */
Lambda *threats_search(Line *line, int side, Budget *budget, Error *error);

#endif
