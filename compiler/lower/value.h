/* Operations on values of every type. */
#ifndef ABG_LOWER_VALUE_H
#define ABG_LOWER_VALUE_H

#include "compiler/lower/lowering.h"

/* Returns some value of the type, to go on with after an error. */
Value placeholder(Lowering *lowering, const Type *type);

/* Returns the list of these members, which are not copied. */
Value list_value(Lowering *lowering, const Value *members, uint32_t count);

/* Returns whether the value is the same in every position. */
bool value_is_constant(Value value);

/* Returns `chosen` if the condition holds, and else `otherwise`, which has the same type. */
Value choose_value(Lowering *lowering, Int condition, Value chosen, Value otherwise, Span span);

/* Returns the list's member at `index`, from 0. Any member is returned if there is none there. */
Value list_member(Lowering *lowering, Value list, Int index, const Type *member_type, Span span);

/* Returns whether two scalars, or two sets, are equal. */
Int values_equal(Lowering *lowering, Value left, Value right);

/* Returns the union of two sets, or of two relations. */
Value united_values(Lowering *lowering, Value left, Value right);

/* Returns every value that a scalar of this type can have once it is stored. */
Bounds type_bounds(const Lowering *lowering, const Type *type);

/* Make a cell for a scalar or a set, and read one back. */
Cell value_cell(Lowering *lowering, Value initial);
Value read_cell(Lowering *lowering, Cell cell, Bounds bounds);

#endif
