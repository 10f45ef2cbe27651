/* The symmetries that a program lists: their checks on loading, and their words. */
#ifndef ABG_IR_SYMMETRIES_H
#define ABG_IR_SYMMETRIES_H

#include "runtime/ir/program.h"

/* Checks that the symmetries and conditions can be applied safely. The fields and kinds are verified. */
bool symmetries_verify(const Program *program, Error *error);

/* Appends what the symmetry does and when: "(x, y) -> (9 - x, y), if castling = {}". */
void symmetry_describe(const Program *program, const Symmetry *symmetry, Text *text);

#endif
