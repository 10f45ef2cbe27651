/* Alpha-beta to a fixed depth, on the file's `evaluate` or else on the values of the pieces. */
#ifndef ABG_SEARCH_AGENTS_LOOKAHEAD_H
#define ABG_SEARCH_AGENTS_LOOKAHEAD_H

#include "runtime/base/budget.h"
#include "runtime/game/line.h"

enum { LOOKAHEAD_DEPTH = 100 /* the most turns */, LOOKAHEAD_PLIES = 160 /* the most moves */ };

/* Wider margins count as this one. */
enum { LOOKAHEAD_MARGIN = INT32_MAX };

/* What a search found, for the side that made it. */
typedef struct {
    Move line[LOOKAHEAD_PLIES];
    size_t length;   /* 0 if the budget stopped it before any move was weighed */
    int64_t value;   /* the evaluation at the end of the line, unless `outcome` is a win */
    Outcome outcome; /* a win for either side that the search saw forced; otherwise RESULT_ONGOING */
    int64_t plies;   /* the most moves until that win */
    bool is_whole;   /* every line that mattered was followed to the end of the game */
} Forecast;

typedef struct Lookahead Lookahead;

/* Returns a search with a table for about `positions`, within `memory` bytes unless that is 0; or NULL
 * without memory. It keeps what it learns from call to call. */
Lookahead *lookahead_new(const Program *program, uint64_t positions, size_t memory);

/* Releases it. NULL is allowed. */
void lookahead_free(Lookahead *search);

/* Keeps later searches to these first moves, which must outlive them; NULL allows all again. */
void lookahead_restrict(Lookahead *search, const MoveList *candidates);

/* Looks `depth` turns ahead, and on through captures. `first`, unless it is NO_MOVE, is tried first, and
 * the referee's random numbers order equal moves. If the line's moves from number `visible` on hold steps
 * that the side to move may not see, it takes the worst case over all such steps. Fails on a fault. */
bool lookahead_search(Lookahead *search, Line *line, size_t visible, int depth, Move first, Budget *budget,
                      Forecast *forecast, Error *error);

#endif
