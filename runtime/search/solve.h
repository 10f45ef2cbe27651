/* The exact value of a position: what all methods share. Endless play is a draw, and lengths are in
 * turns, the present one included. */
#ifndef ABG_SEARCH_SOLVE_H
#define ABG_SEARCH_SOLVE_H

#include "runtime/base/budget.h"
#include "runtime/game/line.h"
#include "runtime/search/facilities.h"

/* For the side to move, from worst to best. */
typedef enum { VALUE_LOSS, VALUE_UNKNOWN, VALUE_DRAW, VALUE_WIN } Value;

/* Advice on which moves to try first. It changes how long a proof takes, never what is proved. */
typedef struct {
    /* Gives each of the state's legal moves a priority. They begin at 0; higher ones are tried first, and
     * equal ones in the search's own order. `depth` counts the moves from the position that was asked
     * about. It may use the line's referee, but not play on the line. NULL for no advice. */
    void (*rank)(void *context, const State *state, uint32_t depth, const Move *moves, size_t count,
                 int32_t *priorities);
    void *context;
} MoveAdvice;

/* Zero asks for the value and one best move. */
typedef struct {
    bool needs_every_state; /* otherwise a win that is proved on the nearest states ends the work */
    bool needs_every_move;  /* it must be known of each move whether it keeps the value */
    bool needs_shortest;    /* the length must be exact */
    uint32_t threads;       /* the most that may be used; 0 for as many as there are cores */
    MoveAdvice advice;

    /* May be NULL. Retrograde analysis uses them all, and then rank 0 alone gets the solution. Alpha-beta,
     * proof numbers and solve_auto() use the checkpoint, and must not be given a cluster. */
    Facilities *facilities;
} SolveRequest;

/* A move, and what comes of it for the side that makes it. */
typedef struct {
    Move move;
    Value value;
    uint32_t turns;   /* enough to end a win or a loss, this one included */
    bool is_shortest; /* `turns` is exact */
    bool has_margin;  /* the game ends with a score, and `margin` is exact */
    int64_t margin;   /* negative in a loss */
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
    bool has_margin;  /* as in a RatedMove */
    int64_t margin;
    RatedMove *moves; /* all that are legal, best first; those not looked into are unknown */
    size_t move_count;
    MoveList line; /* best play: to the end, or in a draw until a state comes again or it grows long */

    /* What is proved of an unknown value. */
    bool cannot_win, cannot_lose;
    uint32_t open_turns; /* neither side can force a win in so many turns */

    const char *doubt;    /* why a value is not proved, as static text; or NULL */
    const char *method;   /* which of several gave the answer, as static text; or NULL */
    uint64_t states;      /* found between turns, by a method that lists them */
    uint64_t local_nodes; /* of the budget's nodes, those made in local searches */
    Tally in_play, finished;
} Solution;

/* A method solves the line's position, and leaves the line as it was. If the budget runs out it fails,
 * and the solution holds what is known. Either way that is to be released with solution_free(). */
typedef bool SolveMethod(Line *line, const SolveRequest *request, Budget *budget, Solution *solution,
                         Error *error);

/* Retrograde analysis; alpha-beta; depth-first proof numbers; endgame tables; whichever suits. */
SolveMethod solve_retrograde, solve_alphabeta, solve_pns, solve_tables, solve_auto;

/* Releases its memory. */
void solution_free(Solution *solution);

/* Answers many questions about one game, and keeps what it has learned between them. */
typedef struct Solver Solver;

/* Zero asks for the value and a move that keeps it. Where states can recur, such moves may go round in
 * circles: to follow a win to its end, ask for the shortest, or count `within` down. */
typedef struct {
    bool needs_shortest;
    bool needs_margin; /* in a game with a score, the move must keep the margin too */
    uint32_t within;   /* if not 0, a win or a loss is known to take no more turns, nor will the answer */
} SolverQuestion;

/* Returns a solver for positions of `line`, or NULL with an error. The line and the budget outlive it;
 * the budget may be started again between questions. Of the request it reads the threads and advice. */
Solver *solver_new(Line *line, const SolveRequest *request, Budget *budget, Error *error);

/* Rates the line's present position, wherever it has been played to or restarted, by a best move; or by
 * NO_MOVE if the game is over. Every answer is proved, for the line's history. Fails on a fault or when
 * the budget runs out, and the solver can still be used afterwards. */
bool solver_ask(Solver *solver, SolverQuestion question, RatedMove *answer, Error *error);

/* Releases it. NULL is allowed. */
void solver_free(Solver *solver);

#endif
