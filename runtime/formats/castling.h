/* FEN's castling field. It binds to the set variable `castling`, which holds the points of the rooks
 * that still have the right, and to the kinds lettered K and R. */
#ifndef ABG_FORMATS_CASTLING_H
#define ABG_FORMATS_CASTLING_H

#include "runtime/base/error.h"
#include "runtime/game/state.h"

/* Reads `length` bytes into a state on a rectangle, whose pieces are in place. K and Q name the
 * outermost rook on that side of the king, and any other letter names a column. A right is dropped
 * unless both pieces stand on their side's first row. */
bool castling_read(const Program *program, const char *rights, size_t length, State *state, Error *error);

/* Appends the field. */
void castling_write(const Program *program, const State *state, Text *text);

#endif
