/* Attacks: the bundles of main trajectories in a position. Each of their trajectories has a zone. */
#ifndef ABG_GEOMETRY_ATTACK_H
#define ABG_GEOMETRY_ATTACK_H

#include "runtime/geometry/bundle.h"

typedef struct {
    Route route;
    const Piece *target; /* NULL where the end is a point that the piece heads for */
    int64_t value;       /* the target's; INT64_MAX for such a point */
    Bundle bundle;
} Attack;

/* All of it lies in the atlas's arena. */
typedef struct {
    Atlas *atlas;
    DistanceMap *maps; /* from each of the atlas's pieces */
    Attack *attacks;   /* the more valuable first, and then the shorter */
    size_t attack_count;
    Tally zone_count;
} Survey;

/* Finds the attacks of at most `horizon` steps: those of the pieces on `origin`, or with NOWHERE those
 * of every piece of both sides. */
Survey survey_attacks(Atlas *atlas, int32_t horizon, Point origin);

#endif
