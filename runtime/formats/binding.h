/* How a format finds what a game declares under a conventional name. */
#ifndef ABG_FORMATS_BINDING_H
#define ABG_FORMATS_BINDING_H

#include "runtime/ir/program.h"

/* Returns the variable of this name if it holds a single set, or NULL. */
const Field *binding_set(const Program *program, const char *name);

/* Returns the variable `hand` if it holds a number for each side and kind, or NULL. */
const Field *binding_hand(const Program *program);

/* Returns the value of the param of this name, or NULL. */
const char *binding_param(const Program *program, const char *name);

/* Returns the side of this name, in any letter case, or NO_INDEX. */
int binding_side(const Program *program, const char *name);

/* Returns whether the board is a lattice of two dimensions. */
static inline bool binding_is_rectangle(const Board *board) {
    return board->shape == BOARD_LATTICE && board->dimensions == 2;
}

/* Returns a rectangle's point in column `x` and row `y`, both from 1, or NOWHERE. */
static inline Point binding_point(const Board *board, int64_t x, int64_t y) {
    return board_point_at(board, (const int64_t[MAX_DIMENSIONS]){x, y});
}

#endif
