/* Targets that ask for a row, tested from the last move. If a set held no row before, a row must pass
 * through one of its new points, and so only the lines through those are read. */
#ifndef ABG_LOWER_ROWS_H
#define ABG_LOWER_ROWS_H

#include "compiler/lower/lowering.h"

typedef struct Rows Rows;

/* Notes the set in which a condition, which is false now, looks for rows. Returns NULL unless the
 * condition does just that, on a board so wide that reading only a part of it pays. */
Rows *watch_rows(Lowering *lowering, const Term *condition);

/* Returns whether the condition holds, given that it did not when it was last watched or tested. Any
 * point will do for `likely`, but it is quickest if that is the only new one. */
Int has_new_row(Lowering *lowering, const Rows *rows, Int likely);

/* Returns a point that the move is likely to fill. */
Int likely_point(Lowering *lowering, Int move);

#endif
