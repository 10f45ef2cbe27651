/* A piece's negations at one level, counted in one sweep over its stops. */
#ifndef ABG_GEOMETRY_ZONES_SWEEP_H
#define ABG_GEOMETRY_ZONES_SWEEP_H

#include "runtime/geometry/zones/zone.h"

/* Adds to the zone the negations that lead to the round's ends, and the marks on their inner stops. Left
 * out are the trajectories that begin with another of the round, and those of an earlier round. `map` is
 * from `piece`, and has been asked for attacks as long as the round's. */
void sweep_round(DistanceMap *map, const Piece *piece, const Round *round, Zone *zone);

/* Returns the trajectories that a sweep counted for one negation. They lie in `arena`. */
Bundle sweep_bundle(DistanceMap *map, const Negation *negation, Arena *arena);

#endif
