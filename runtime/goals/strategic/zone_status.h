/* What models may know of the zones: `protected` and `intercepted`. */
#ifndef ABG_STRATEGIC_ZONE_STATUS_H
#define ABG_STRATEGIC_ZONE_STATUS_H

#include "runtime/base/budget.h"
#include "runtime/game/game.h"

/* Adds to `protected` each piece, of either side, that gets through in the zone of a run to a point that it
 * heads for; and to `intercepted` each that has such runs and is stopped in all of them. A budget that runs
 * out is no failure: the pieces that were not settled are in neither set. */
bool zone_status_find(Referee *referee, const State *state, Budget *budget, Word *protected,
                      Word *intercepted, Error *error);

#endif
