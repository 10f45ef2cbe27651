/* Makes certificates, by asking a solver for each move that the checker comes to need. */
#ifndef ABG_SEARCH_STRATEGY_CERTIFY_H
#define ABG_SEARCH_STRATEGY_CERTIFY_H

#include "runtime/goals/lambda.h"
#include "runtime/search/solve.h"
#include "runtime/search/strategy/checker.h"

/* What knows the moves. It answers for the line's position as solver_ask() does. */
typedef struct {
    bool (*ask)(void *context, SolverQuestion question, RatedMove *answer, Error *error);
    void *context;
} Oracle;

/* Returns an oracle that gives the attacker's moves for a certificate, for as long as the search lasts. */
Oracle threats_oracle(Lambda *lambda);

typedef struct {
    Claim claim;
    Oracle oracle;
    bool needs_shortest;
    bool has_margins; /* the oracle is to keep the margin */
    Move first;       /* the move to begin with, or NO_MOVE */
    uint32_t within;  /* turns that are enough for a win, also by that move; or 0 */
} Commission;

/* Adds a strategy for a true claim to a certificate that was begun at the line's position. It is checked as
 * it is made, and `finding` says what the checker found. */
bool certify_claim(Certificate *certificate, Line *line, Commission commission, Budget *budget,
                   Finding *finding, Error *error);

/* Adds the strategies that show a proved solution's value: the winner's, both sides' in a draw, and the
 * loser's too where there is a margin. It fills in a finding for each. */
bool certify_solution(Certificate *certificate, Line *line, const SolveRequest *request,
                      const Solution *solution, Budget *budget, Finding findings[SIDE_COUNT], Error *error);

#endif
