/* Reasoning about values by the pure instructions that made them. */
#ifndef ABG_BUILDER_FORMULA_H
#define ABG_BUILDER_FORMULA_H

#include "compiler/builder/builder.h"

/* Returns the condition as an entry of a table, if it is long and depends on one set of few points.
 * Otherwise it returns the condition itself. */
Int tabulated(Builder *builder, Int condition);

/* Returns true only if `left` and `right` agree at every point that `excluded` lacks, as their unions,
 * intersections and differences show. */
bool agree_outside(const Builder *builder, Set excluded, Set left, Set right);

#endif
