/* The conditions V1 to V4, under which a function keeps values although some moves have no image. */
#ifndef ABG_MAPPINGS_REVERSIBLE_H
#define ABG_MAPPINGS_REVERSIBLE_H

#include "runtime/mappings/tour.h"

typedef struct Reversal Reversal;

/* Returns what is needed to find replies under a reversible mapping, or NULL without memory. */
Reversal *reversal_new(Link *link);

/* Releases it. NULL is allowed. */
void reversal_free(Reversal *reversal);

/* Checks every state from this one on. Where the mapping has no rank, this finds one for reversal_reply(). */
bool reversal_check(Reversal *reversal, const State *state, Allowance allowance, Inspection *inspection,
                    Error *error);

/* Checks V1 to V4 or H0 to H4, whichever the mapping needs, from a state and its image on. */
bool mapping_check(Link *link, const State *state, const State *image, Allowance allowance,
                   Inspection *inspection, Error *error);

/* Returns whether the state has a rank: a declared one, or one from the last check. */
bool reversal_has_rank(Reversal *reversal, const State *state);

/* Returns the reply to a move that brings back the image of `state` at a lower rank, or NO_MOVE. If
 * `is_quick`, it tries only the likeliest. */
Move reversal_reply(Reversal *reversal, const State *state, Move move, bool is_quick, Budget *budget);

#endif
