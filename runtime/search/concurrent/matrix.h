/* Matrix games: one side picks a row and the other a column, and the first gets the entry. */
#ifndef ABG_SEARCH_CONCURRENT_MATRIX_H
#define ABG_SEARCH_CONCURRENT_MATRIX_H

#include "runtime/base/budget.h"

typedef struct {
    const double *entries; /* row by row, each from -1 to 1 */
    size_t rows, columns;
} Matrix;

/* Returns how many numbers matrix_solve() needs to work in. */
size_t matrix_room(size_t rows, size_t columns);

/* Returns the game's value. If `mix` is not NULL, it is given the share of each row, and then of each column,
 * in a best mixed strategy. Returns NaN, with no shares, if the budget stops or the method does not end. */
double matrix_solve(Matrix matrix, double *room, double *mix, Budget *budget);

#endif
