/* Quality by search: what a zone's main side wins by best play inside the zone. Only the zone's pieces move,
 * along its trajectories and within their times, and either side may stop. Each position counts among the
 * chart's trials. */
#ifndef ABG_GEOMETRY_EXCHANGES_INQUEST_H
#define ABG_GEOMETRY_EXCHANGES_INQUEST_H

#include "runtime/geometry/exchanges/scene.h"
#include "runtime/geometry/zones/zone.h"

/* Returns the worth that the main side wins, by the scene's present worths. The scene shows the zone's
 * position, on a board that is not shared. In a zone that is too large, the opposing side stops once its
 * moves are used. */
int64_t inquest_result(Scene *scene, const Zone *zone);

/* Sets `worths`, by piece of the scene, to the situational values that search gives: in one zone of each of
 * the survey's first bundles, a piece has a spot as large as the change that its absence makes. */
void inquest_find_values(Scene *scene, const Survey *survey, int64_t *worths);

#endif
