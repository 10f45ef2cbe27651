/* Lays out the state: a field for everything that it holds. */
#ifndef ABG_LOWER_LAYOUT_H
#define ABG_LOWER_LAYOUT_H

#include "compiler/lower/lowering.h"

/* Describes the kinds in the program, but for their fields. */
void describe_kinds(Lowering *lowering);

/* Makes every field. The kinds, the continuations and the history rules are known. */
void lay_out_state(Lowering *lowering);

/* Returns the domain of a scalar or set type. A number's is `numbers`. */
Domain domain_of_type(Lowering *lowering, const Type *type, Bounds numbers);

#endif
