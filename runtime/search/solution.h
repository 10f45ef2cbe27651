/* What the methods share in filling in a solution. */
#ifndef ABG_SEARCH_SOLUTION_H
#define ABG_SEARCH_SOLUTION_H

#include "runtime/search/solve.h"

/* Puts moves best first: by value, by margin, and then the quickest win or the slowest loss. */
void solution_sort_moves(RatedMove *moves, size_t count);

/* Returns whether the line of best play, which has been played on `line` from turn `first_turn`, is to go
 * on. A drawn one stops when a state comes again, or when it has grown long. */
bool solution_line_may_grow(const Solution *solution, const Line *line, uint64_t first_turn);

/* Adds a move to the line of best play, and plays it. */
bool solution_play(Solution *solution, Line *line, Move move, Error *error);

/* Takes those moves back, and puts the first of them first among the solution's moves. */
void solution_take_back(Solution *solution, Line *line);

#endif
