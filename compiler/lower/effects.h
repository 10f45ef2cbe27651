/* Changing the pieces, and keeping the turn's record (`touched`, `captured`, `victim`) as they change. */
#ifndef ABG_LOWER_EFFECTS_H
#define ABG_LOWER_EFFECTS_H

#include "compiler/lower/lowering.h"

/* Withdraw, from a set of points: every piece; a side's pieces; those of a piece value. */
void withdraw_all(Lowering *lowering, Set points);
void withdraw_side(Lowering *lowering, int side, Set points);
void withdraw_piece(Lowering *lowering, Value piece, Set points);

/* Withdraws one unit. */
void withdraw_unit(Lowering *lowering, Int unit);

/* Adds pieces to a field, whatever stands there. Running out of units is a fault at `span`. */
void add_pieces(Lowering *lowering, int32_t field, Set points, Span span);

/* Moves one piece of a field from a point on which it stands, whatever stands at `to`. To NOWHERE, it
 * leaves the board without counting as a capture. */
void move_piece(Lowering *lowering, int32_t field, Int from, Int to);

/* Returns whether writes of this sort are made now. Outside `resolve`, all are. */
bool is_in_phase(const Lowering *lowering, Phase phase);

/* The statements `put` and `shift`, as SPEC.md defines them. */
void put_piece(Lowering *lowering, Value piece, Set points, Span span);
void shift_pieces(Lowering *lowering, Int from, Int to);
void shift_unit(Lowering *lowering, Int unit, Int to);

/* Adds to `touched`. */
void touch(Lowering *lowering, Set points);

/* Returns whether the game reads any of the turn's record. */
bool has_turn_record(const Lowering *lowering);

/* Returns a field of the turn's record, as the view reads it. */
Operand read_turn_record(Lowering *lowering, int32_t field);

/* Returns, by field, the turn's record as it is now. */
const Operand *copy_turn_record(Lowering *lowering);

/* Forgets what the turn did. */
void clear_turn_record(Lowering *lowering);

#endif
