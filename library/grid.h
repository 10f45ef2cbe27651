/* The board as an array of cells, without the padding that its slots may have. */
#ifndef ABG_LIBRARY_GRID_H
#define ABG_LIBRARY_GRID_H

#include "runtime/ir/program.h"

/* A lattice has a cell for each set of coordinates, holes included, and the first coordinate runs fastest.
 * A graph has one for each point, and a game without a board has one. */
typedef struct {
    uint32_t rank;
    size_t extents[MAX_DIMENSIONS]; /* the slowest first */
    size_t cell_count;
    uint32_t slot_count;
    int32_t *cells; /* by slot; NO_INDEX for one that is no point */
} Grid;

/* Fills in the grid of a board. Returns false without memory. */
bool grid_lay_out(Grid *grid, const Board *board, Arena *arena);

/* Returns the cell of a point, or NO_INDEX for any other number. */
static inline int32_t grid_cell(const Grid *grid, int64_t point) {
    return point >= 0 && point < grid->slot_count ? grid->cells[point] : NO_INDEX;
}

#endif
