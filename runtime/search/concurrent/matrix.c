/* The simplex method on the game's tableau. With 2 added to each entry, the columns' problem is to make the
 * sum of y greatest while each row of A y is at most 1; the value is 1 over that sum. */
#include "runtime/search/concurrent/matrix.h"

#include <math.h>
#include <string.h>

enum { LIFT = 2, MOST_PIVOTS_A_LINE = 100, PIVOTS_A_CHECK = 32 };
static const double ROUNDING = 1e-11;

/* A label is a column's index, or a row's plus the number of columns. */
typedef struct {
    size_t rows, columns;
    double *cells; /* with one more row and column */
    double *row_labels, *column_labels;
} Tableau;

size_t matrix_room(size_t rows, size_t columns) {
    return (rows + 1) * (columns + 1) + rows + columns;
}

static double *cell(const Tableau *tableau, size_t row, size_t column) {
    return &tableau->cells[row * (tableau->columns + 1) + column];
}

/* Returns whether a best row and a best column meet, so that no mixing is needed. */
static bool find_saddle(Matrix matrix, size_t *best_row, size_t *best_column) {
    double best_least = -LIFT;
    for (size_t row = 0; row < matrix.rows; row++) {
        const double *entries = matrix.entries + row * matrix.columns;
        double least = LIFT;
        for (size_t column = 0; column < matrix.columns && least > best_least; column++)
            least = entries[column] < least ? entries[column] : least;
        *best_row = least > best_least ? row : *best_row;
        best_least = least > best_least ? least : best_least;
    }
    for (*best_column = 0; *best_column < matrix.columns; ++*best_column) {
        size_t row = 0;
        while (row < matrix.rows && matrix.entries[row * matrix.columns + *best_column] <= best_least)
            row++;
        if (row == matrix.rows)
            return true;
    }
    return false;
}

/* Bland's rule, of the least label at each choice, cannot go round in circles. */
static bool choose_pivot(const Tableau *tableau, size_t *pivot_row, size_t *pivot_column) {
    size_t column = tableau->columns;
    for (size_t i = 0; i < tableau->columns; i++)
        if (*cell(tableau, tableau->rows, i) < -ROUNDING &&
            (column == tableau->columns || tableau->column_labels[i] < tableau->column_labels[column]))
            column = i;
    if (column == tableau->columns)
        return false;
    size_t row = tableau->rows;
    double least = 0;
    for (size_t i = 0; i < tableau->rows; i++) {
        if (*cell(tableau, i, column) <= ROUNDING)
            continue;
        const double ratio = *cell(tableau, i, tableau->columns) / *cell(tableau, i, column);
        if (row == tableau->rows || ratio < least - ROUNDING ||
            (ratio <= least + ROUNDING && tableau->row_labels[i] < tableau->row_labels[row])) {
            row = i;
            least = ratio;
        }
    }
    *pivot_row = row;
    *pivot_column = column;
    return row < tableau->rows;
}

static void pivot(const Tableau *tableau, size_t row, size_t column) {
    double *chosen = cell(tableau, row, 0);
    const double scale = 1 / chosen[column];
    chosen[column] = 1;
    for (size_t j = 0; j <= tableau->columns; j++)
        chosen[j] *= scale;
    for (size_t i = 0; i <= tableau->rows; i++) {
        double *other = cell(tableau, i, 0);
        const double factor = other[column];
        if (i == row || factor == 0)
            continue;
        other[column] = 0;
        for (size_t j = 0; j <= tableau->columns; j++)
            other[j] -= factor * chosen[j];
    }
    const double label = tableau->row_labels[row];
    tableau->row_labels[row] = tableau->column_labels[column];
    tableau->column_labels[column] = label;
}

static Tableau tableau_of(Matrix matrix, double *room) {
    Tableau tableau = {.rows = matrix.rows, .columns = matrix.columns};
    tableau.row_labels = room;
    tableau.column_labels = tableau.row_labels + matrix.rows;
    tableau.cells = tableau.column_labels + matrix.columns;
    for (size_t row = 0; row < matrix.rows; row++) {
        for (size_t column = 0; column < matrix.columns; column++)
            *cell(&tableau, row, column) = matrix.entries[row * matrix.columns + column] + LIFT;
        *cell(&tableau, row, matrix.columns) = 1;
        tableau.row_labels[row] = (double)(matrix.columns + row);
    }
    for (size_t column = 0; column < matrix.columns; column++) {
        *cell(&tableau, matrix.rows, column) = -1;
        tableau.column_labels[column] = (double)column;
    }
    *cell(&tableau, matrix.rows, matrix.columns) = 0;
    return tableau;
}

static void read_mix(const Tableau *tableau, double value, double *mix) {
    for (size_t row = 0; row < tableau->rows; row++)
        if ((size_t)tableau->row_labels[row] < tableau->columns)
            mix[tableau->rows + (size_t)tableau->row_labels[row]] =
                *cell(tableau, row, tableau->columns) * value;
    for (size_t column = 0; column < tableau->columns; column++)
        if ((size_t)tableau->column_labels[column] >= tableau->columns)
            mix[(size_t)tableau->column_labels[column] - tableau->columns] =
                *cell(tableau, tableau->rows, column) * value;
}

double matrix_solve(Matrix matrix, double *room, double *mix, Budget *budget) {
    if (mix)
        memset(mix, 0, (matrix.rows + matrix.columns) * sizeof *mix);
    size_t row = 0;
    size_t column = 0;
    if (find_saddle(matrix, &row, &column)) {
        if (mix)
            mix[row] = mix[matrix.rows + column] = 1;
        return matrix.entries[row * matrix.columns + column];
    }
    const Tableau tableau = tableau_of(matrix, room);
    const size_t most_pivots = MOST_PIVOTS_A_LINE * (matrix.rows + matrix.columns);
    for (size_t count = 1; choose_pivot(&tableau, &row, &column); count++) {
        if (count > most_pivots || (count % PIVOTS_A_CHECK == 0 && !budget_check(budget)))
            return NAN;
        pivot(&tableau, row, column);
    }
    const double value = 1 / *cell(&tableau, matrix.rows, matrix.columns);
    if (mix)
        read_mix(&tableau, value, mix);
    return value - LIFT;
}
