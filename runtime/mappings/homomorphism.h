/* The conditions H0 to H4, under which related states have the same value and the same distance to the end.
 */
#ifndef ABG_MAPPINGS_HOMOMORPHISM_H
#define ABG_MAPPINGS_HOMOMORPHISM_H

#include "runtime/mappings/tour.h"

/* Checks each pair that joint moves reach from this one. A stop's extra bytes are the image. */
bool homomorphism_check(Link *link, const State *state, const State *image, Allowance allowance,
                        Inspection *inspection, Error *error);

/* Checks H0, and each related pair of states that can be reached from the two starts. It is never sampled. */
bool homomorphism_check_whole(Link *link, Allowance allowance, Inspection *inspection, Error *error);

/* Overwrites `image` with one that goes with `state`, which may lie in the middle of a game. Fails if none is
 * found within the allowance. */
bool homomorphism_join(Link *link, const State *state, State *image, Allowance allowance, Error *error);

#endif
