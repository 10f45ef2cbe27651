/* Lowers terms to values, in the present view. */
#ifndef ABG_LOWER_EXPRESSION_H
#define ABG_LOWER_EXPRESSION_H

#include "compiler/lower/lowering.h"

/* Returns the term's value. After an error that is a placeholder of the right type. */
Value lower_term(Lowering *lowering, const Term *term);

/* The same for a term that is a scalar, a set or a relation. */
Int lower_scalar(Lowering *lowering, const Term *term);
Set lower_set(Lowering *lowering, const Term *term);
const Relation *lower_relation(Lowering *lowering, const Term *term);

/* Returns what a local is bound to: a cell if it is mutable. */
Value bound_value(const Lowering *lowering, const Local *local);

/* Returns the value that a local has now. */
Value local_value(Lowering *lowering, const Local *local);

/* Returns the array of a variable, before any index. A variable without indexes is its element 0. */
Value variable_array(Lowering *lowering, const Variable *variable);

/* Returns the part of an array that a TERM_INDEX names, without loading it. */
Value index_array(Lowering *lowering, const Term *term);

/* Returns whether a scalar is a member of any domain, or a set is in a list or lies within a set. */
Int is_in_domain(Lowering *lowering, Value value, Value domain);

/* Returns the number, reporting it if it could be too large to hold. */
Int checked_number(Lowering *lowering, Int number, Span span);

#endif
