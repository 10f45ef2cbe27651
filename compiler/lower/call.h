/* Calls of the file's own definitions, which are all written out in place. */
#ifndef ABG_LOWER_CALL_H
#define ABG_LOWER_CALL_H

#include "compiler/lower/lowering.h"

/* Returns the value of a TERM_CALL; that of a procedure means nothing. */
Value lower_call(Lowering *lowering, const Term *term);

/* Returns a param's value, reporting it if it is not one of those allowed. */
Value lower_param(Lowering *lowering, const Definition *param);

/* Returns a param's value as a user writes it. */
const char *constant_text(Lowering *lowering, const Type *type, Value value);

#endif
