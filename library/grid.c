#include "library/grid.h"

static int32_t lattice_cell(const Board *board, Point point) {
    int32_t cell = 0;
    for (uint32_t axis = board->dimensions; axis--;)
        cell = cell * (int32_t)board->extent[axis] + board_coordinate(board, point, axis) - 1;
    return cell;
}

bool grid_lay_out(Grid *grid, const Board *board, Arena *arena) {
    const bool is_lattice = board->shape == BOARD_LATTICE;
    *grid = (Grid){.rank = is_lattice ? board->dimensions : 1,
                   .extents = {board->slots ? board->slots : 1},
                   .cell_count = 1,
                   .slot_count = board->slots,
                   .cells = ARENA_ARRAY(arena, int32_t, (size_t)board->slots + 1)};
    if (!grid->cells)
        return false;
    for (uint32_t axis = 0; axis < grid->rank; axis++) {
        if (is_lattice)
            grid->extents[axis] = board->extent[grid->rank - 1 - axis];
        grid->cell_count *= grid->extents[axis];
    }
    for (uint32_t slot = 0; slot < board->slots; slot++)
        grid->cells[slot] = NO_INDEX;
    SET_FOR_EACH (point, board->points, board->words)
        grid->cells[point] = is_lattice ? lattice_cell(board, point) : point;
    return true;
}
