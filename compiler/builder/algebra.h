/* Arithmetic and set algebra on the builder's values. Each function returns its result, simplified
 * by what is known of the operands. A condition is an Int that is 0 or 1. */
#ifndef ABG_BUILDER_ALGEBRA_H
#define ABG_BUILDER_ALGEBRA_H

#include "compiler/builder/builder.h"

/* Any pure instruction from two integers to one, as opcodes.def defines it. */
Int arithmetic(Builder *builder, Opcode opcode, Int left, Int right);

/* The commonest of those. */
Int plus(Builder *builder, Int left, Int right);
Int plus_number(Builder *builder, Int value, int64_t number);
Int times_number(Builder *builder, Int value, int64_t number);
Int equals(Builder *builder, Int left, Int right);
Int equals_number(Builder *builder, Int value, int64_t number);
Int less(Builder *builder, Int left, Int right);

/* Conditions. Both operands are always worked out. */
Int negation(Builder *builder, Int condition);
Int both(Builder *builder, Int left, Int right);
Int either(Builder *builder, Int left, Int right);
Int is_between(Builder *builder, Int value, Int low, Int high);

/* One of two values, by a condition. */
Int choose(Builder *builder, Int condition, Int chosen, Int otherwise);
Set choose_set(Builder *builder, Int condition, Set chosen, Set otherwise);

/* The least bounds that hold both. */
Bounds joined_bounds(Bounds left, Bounds right);

/* The bounds of an instruction's result, given its operands'. */
Bounds result_bounds(Opcode opcode, Bounds left, Bounds right);

/* The empty set, and all the board's points. */
Set no_points(Builder *builder);
Set all_points(Builder *builder);

/* Whether the set is the constant empty one. */
bool is_always_empty(const Builder *builder, Set set);

/* Sets from sets. A shifted set may hold slots that are no points, until it is intersected. */
Set unite(Builder *builder, Set left, Set right);
Set intersect(Builder *builder, Set left, Set right);
Set subtract(Builder *builder, Set left, Set right);
Set shifted(Builder *builder, Set set, int64_t distance);

/* The set of a point or NOWHERE. */
Set single(Builder *builder, Int point);

/* A table's row, or the union of a set's rows. The rows hold points only. */
Set table_row(Builder *builder, uint32_t table, Int index);
Set table_image(Builder *builder, uint32_t table, Set set);

/* Integers from sets, as opcodes.def defines them. */
Int count_of(Builder *builder, Set set);
Int has_any(Builder *builder, Set set);
Int has_member(Builder *builder, Set set, Int point);
Int sets_equal(Builder *builder, Set left, Set right);
Int first_member(Builder *builder, Set set);
Int nth_member(Builder *builder, Set set, Int index);
Int extracted(Builder *builder, Set set, Set places);

/* An entry of a table of integers. */
Int table_entry(Builder *builder, uint32_t table, Int index);

/* Add to what a cell holds. */
void add_to_cell(Builder *builder, Cell cell, Int number);
void unite_into_cell(Builder *builder, Cell cell, Set set);

#endif
