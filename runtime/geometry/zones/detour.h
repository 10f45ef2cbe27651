/* Negations as Stilman's own grammar draws them: admissible of degree 2, at every length that is in time.
 * They are listed one by one, so their cost grows exponentially with the moves to spare. */
#ifndef ABG_GEOMETRY_ZONES_DETOUR_H
#define ABG_GEOMETRY_ZONES_DETOUR_H

#include "runtime/geometry/zones/zone.h"

/* Does what sweep_round() does, with those. Each negation is one trajectory, and is filled. */
void detour_round(DistanceMap *map, const Piece *piece, const Round *round, Zone *zone);

#endif
