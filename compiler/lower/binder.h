/* Terms that bind a name to each member of a domain. */
#ifndef ABG_LOWER_BINDER_H
#define ABG_LOWER_BINDER_H

#include "compiler/lower/lowering.h"

/* Returns the value of `all`, `any`, `count`, `sum`, `min`, `max`, `xor` or `union`. */
Value lower_fold(Lowering *lowering, const Term *term);

/* Return the value of a TERM_LIST_OF, and of a TERM_FILTER. */
Value lower_list_of(Lowering *lowering, const Term *term);
Set lower_filter(Lowering *lowering, const Term *term);

#endif
