/* Reading and writing the state: fields, and the pieces, whether they are kept as sets or as units. */
#ifndef ABG_LOWER_STORAGE_H
#define ABG_LOWER_STORAGE_H

#include "compiler/lower/lowering.h"

/* Returns an element of a field, from the copy of the state that the view reads. */
Value load_element(Lowering *lowering, int32_t field, Int element);

/* Read and write a field of one element, in the present state. Writing to NO_INDEX does nothing. */
Int load_int(Lowering *lowering, int32_t field);
Set load_set(Lowering *lowering, int32_t field);
void store_value(Lowering *lowering, int32_t field, Operand value);

/* Gives each element the value that the field has in a blank state. NO_INDEX is allowed. */
void clear_field(Lowering *lowering, int32_t field);

/* Copies a field to another of the same shape. */
void copy_field(Lowering *lowering, int32_t to, int32_t from);

/* Makes the present state the one that the view reads, with no unit's choice in it. For a trial only. */
void restore_read_state(Lowering *lowering);

/* Visits a field's elements: `for (Elements e = elements_of(...); next_element(&e);)`. A short field is
 * unrolled and a long one is a loop, so the body carries values in cells and never leaves early. */
typedef struct {
    Builder *code;
    uint32_t length, visits;
    StateEffect effect;
    Int element;
} Elements;
Elements elements_of(Lowering *lowering, int32_t field, StateEffect effect);
bool next_element(Elements *elements);

/* Returns the field of a side's pieces of a kind. */
int32_t piece_field(const Lowering *lowering, uint32_t kind, int side);

/* Returns whether the field holds units. */
bool holds_units(const Lowering *lowering, int32_t field);

/* Return the points that hold: such pieces; a piece value's; any of a side's; any piece; nothing. */
Set kind_points(Lowering *lowering, uint32_t kind, int side);
Set piece_points(Lowering *lowering, Value piece);
Set side_points(Lowering *lowering, int side);
Set occupied_points(Lowering *lowering);
Set empty_points(Lowering *lowering);

/* Returns the kind of a piece on the point, or NO_INDEX. */
Int kind_at(Lowering *lowering, Int point);

/* Returns whether the piece value is of this kind and side. A neutral kind counts as side 0's. */
Int is_piece(Lowering *lowering, Value piece, uint32_t kind, int side);

/* Returns whether the unit is one of this field's. */
Int is_unit_of(Lowering *lowering, Int unit, int32_t field);

/* Returns the unit's point. */
Int unit_point(Lowering *lowering, Int unit);

#endif
