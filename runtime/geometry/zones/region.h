/* Regions: the points from which one piece gives a zone the status that its side wants, with the zone fought
 * alone and the side that opposes its main piece to move. The nearest of them are the gateways. */
#ifndef ABG_GEOMETRY_ZONES_REGION_H
#define ABG_GEOMETRY_ZONES_REGION_H

#include "runtime/geometry/zones/zone.h"

/* As a limit: the whole region, whether or not the piece can get there. */
enum { WHOLE_REGION = -1 };

/* Its sets lie in the atlas's arena. They are NULL if the work has stopped. */
typedef struct {
    const Piece *piece;
    ZoneStatus wanted;
    Word *points; /* without WHOLE_REGION, just the gateways */
    Word *gateways;
    int32_t distance;   /* the piece's, to a gateway; or UNREACHABLE */
    uint32_t undecided; /* points left out because their skirmish was too long */
} Region;

/* Returns the region of a piece that is neither the zone's main one nor its target, as far as the gateways if
 * they are within `limit` steps. Each point gets a skirmish of at most `most_nodes`. In concurrent turns the
 * times decide: an enemy's region is where it attacks a stop in time, and a friend's where it guards the
 * next. */
Region region_find(const Survey *survey, const Zone *zone, const Piece *piece, int32_t limit,
                   uint64_t most_nodes);

#endif
