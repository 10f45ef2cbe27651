/* Turns a function's blocks into steps and jumps, with short callees written out in place. */
#ifndef ABG_INTERPRETER_DECODE_H
#define ABG_INTERPRETER_DECODE_H

#include "runtime/interpreter/cells.h"
#include "runtime/interpreter/step.h"

/* Fills a zeroed script from a verified function, adding its constants to `cells`. Plain decoding takes
 * each instruction alone and in order. Returns false without memory. The caller frees the steps. */
bool script_decode(Script *script, Cells *cells, uint32_t function, bool is_plain);

#endif
