/* Shortest trajectories, and the admissible ones of degree 2: two shortest ones joined at a dock. */
#ifndef ABG_GEOMETRY_TRAJECTORY_H
#define ABG_GEOMETRY_TRAJECTORY_H

#include "runtime/geometry/bundle.h"

/* Returns the shortest trajectories. `map` is from the route's piece, and the route's length is what
 * distance_to_end() gives. */
Bundle trajectories_shortest(DistanceMap *map, Route route, Arena *arena);

/* Returns the admissible trajectories of a greater length, each once, and none that visits a point
 * twice. Adds to `docks` the points whose distances from the start and to the end sum to the length. */
Bundle trajectories_admissible(DistanceMap *map, Route route, Arena *arena, Word *docks);

#endif
