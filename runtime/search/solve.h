/* The exact value of a position. Endless play is a draw, and a game with a score counts by its winner. */
#ifndef ABG_SEARCH_SOLVE_H
#define ABG_SEARCH_SOLVE_H

#include "runtime/base/budget.h"
#include "runtime/game/line.h"

/* For the side to move, from worst to best. */
typedef enum { VALUE_LOSS, VALUE_UNKNOWN, VALUE_DRAW, VALUE_WIN } Value;

typedef struct {
    bool needs_every_state; /* otherwise a win that is proved on the nearest states ends the work */
    bool needs_every_move;  /* it must be known of each move whether it keeps the value */
    bool needs_shortest;    /* the length must be exact */
} SolveRequest;

/* A first move, and what comes of it for the side that makes it. */
typedef struct {
    Move move;
    Value value;
    uint32_t turns; /* to the end of a win or a loss, this one included */
} RatedMove;

/* How many states between turns are won by each side, or drawn. */
typedef struct {
    uint64_t wins[SIDE_COUNT], draws;
} Tally;

typedef struct {
    Value value;
    bool is_proved;   /* false if the value is unknown, or might differ with the line played */
    bool is_complete; /* every reachable state was solved, and the tallies are filled in */
    bool is_shortest; /* `turns` is exact, and not just enough */
    uint32_t turns;   /* to the end of a win or a loss */
    RatedMove *moves; /* all that are legal, best first */
    size_t move_count;
    MoveList line;   /* best play: to the end, or in a draw until a state comes again or it grows long */
    uint64_t states; /* found between turns */
    Tally in_play, finished;
} Solution;

/* Solves the line's position by retrograde analysis, and leaves the line as it was. If the budget runs
 * out it fails, and the solution holds what is known. Either way it is to be released with
 * solution_free(). */
bool solve_retrograde(Line *line, const SolveRequest *request, Budget *budget, Solution *solution,
                      Error *error);

/* Releases its memory. */
void solution_free(Solution *solution);

#endif
