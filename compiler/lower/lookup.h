/* Tables for a relation of several branches that tests one set, such as a slide or a leap that can be
 * blocked. From one point, the few points that it tests index its ends. */
#ifndef ABG_LOWER_LOOKUP_H
#define ABG_LOWER_LOOKUP_H

#include "compiler/lower/lowering.h"

/* Returns whether the relation has such tables, which the first call makes. */
bool has_lookup(Lowering *lowering, const Relation *relation);

/* Returns where a relation that has them leads from a point or NOWHERE. */
Set look_up_ends(Lowering *lowering, const Relation *relation, Int origin);

#endif
