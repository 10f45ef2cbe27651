/* Domains: ranges, sets, lists and units, as things to go through. */
#ifndef ABG_LOWER_DOMAIN_H
#define ABG_LOWER_DOMAIN_H

#include "compiler/lower/lowering.h"

/* Returns the number of members. */
Int domain_size(Lowering *lowering, Value domain);

/* Takes the first member off a list or a constant domain. Returns false if none is left, or if the
 * domain is not constant. `exists` is false where a list chosen during play has already ended. */
bool take_member(Lowering *lowering, Value *domain, Value *member, Int *exists);

/* Returns whether the domain is known to have no member. */
bool is_exhausted_domain(const Lowering *lowering, Value domain);

/* Returns whether the domain is a list, or constant and short enough to write its loop out. */
bool is_worth_unrolling(Lowering *lowering, Value domain);

/* Notes in the view that the code to come is written once for each member. */
void count_copies(Lowering *lowering, Value domain);

/* Opens the blocks of a loop over any domain but a list, and returns the member. The caller closes
 * them with end_blocks_to(). */
Int begin_loop(Lowering *lowering, Value domain, StateEffect effect);

/* Returns the numbers that the units of a piece value have. */
Value unit_range(Lowering *lowering, Value piece);

/* Returns whether the unit has not been withdrawn. */
Int is_unit_on_board(Lowering *lowering, Int unit);

#endif
