/* A file's `reducible`, and the conditions Q1 to Q4 under which it is right. */
#ifndef ABG_MAPPINGS_REDUCIBLE_H
#define ABG_MAPPINGS_REDUCIBLE_H

#include "runtime/mappings/tour.h"

/* A property is free, or a side's (PROPERTY_OWNED plus the side), or no longer of use to either. */
enum { PROPERTY_FREE, PROPERTY_OWNED, PROPERTY_DEAD = PROPERTY_OWNED + SIDE_COUNT };

/* Replaces the list with the values of the properties. Returns false after a fault. */
bool reducible_properties(Referee *referee, const State *state, MoveList *values);

/* Checks the claim at every state from the start. */
bool reducible_check(Referee *referee, Allowance allowance, Inspection *inspection, Error *error);

#endif
