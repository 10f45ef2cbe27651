/* The value of a field that holds no pieces, as text: `3`, `{a1, h1}`, `[[1, 2], [3, 4]]`. */
#ifndef ABG_GAME_VARIABLE_H
#define ABG_GAME_VARIABLE_H

#include "runtime/ir/program.h"

/* Appends the field's value. An array indexed by point lists only the board's real points. */
void variable_write(const Program *program, const State *state, const Field *field, Text *text);

/* Sets the field from the whole of `text`. On failure part of it may have been set. */
bool variable_read(const Program *program, State *state, const Field *field, const char *text, Error *error);

#endif
