/* The laws of sets. Shifts are moved inside intersections, so that a row of stones is a pattern of
 * offsets, and is the same pattern from whichever end the rules follow it. */
#ifndef ABG_SYMMETRY_SETS_H
#define ABG_SYMMETRY_SETS_H

#include "compiler/symmetry/form.h"

/* A distance along each axis. */
typedef struct {
    int64_t along[MAX_DIMENSIONS];
} Vector;

/* Convert between a vector and the payload of a FORM_SHIFT, which is 0 for staying put. */
int64_t vector_pack(const Board *board, Vector vector);
Vector vector_unpack(int64_t payload);

/* Returns the packed sum of `left` and `factor` times `right`. */
int64_t vector_add(const Board *board, int64_t left, int64_t factor, int64_t right);

/* Fills in `possible` and `is_single`. */
void describe_set(Forms *forms, Form *form);

/* Returns the FORM_UNION or FORM_MEET of two constants. */
Form *fold_sets(Forms *forms, Operator op, Form *left, Form *right);

/* Returns the normal form of an operation on sets, or NULL if no law applies. */
Form *simplify_set(Forms *forms, Operator op, int64_t payload, Form **parts);

/* Returns the one translate that all translates of a pattern share. `*vector` leads from it to `set`. */
Form *normal_translate(Forms *forms, Form *set, int64_t *vector);

/* If `group` is all that the first point of `set` is joined to within it, returns the condition that the
 * two are equal, which does not depend on the order of the points. Otherwise it returns NULL. */
Form *united_form(Forms *forms, const Form *group, Form *set);

#endif
