/* Distance maps: a piece's steps from a point or to it, as one set for each radius. */
#ifndef ABG_GEOMETRY_DISTANCE_H
#define ABG_GEOMETRY_DISTANCE_H

#include "runtime/geometry/atlas.h"

enum { UNREACHABLE = INT32_MAX };

/* How a trajectory ends. Every earlier step is a move. */
typedef enum { ENDING_ARRIVAL, ENDING_ATTACK } Ending;

/* A map grows only as far as it is asked about. Its sets lie in the atlas's arena. */
typedef struct {
    Atlas *atlas;
    Piece piece; /* standing at the centre */
    int first_mode, mode;
    const Word **balls; /* the points within each radius */
    int32_t ball_count;
    Word *ring; /* the points that the last ball added */
    bool is_complete;
} DistanceMap;

/* Returns the mode, as for referee_reach(), that undoes a trajectory's last step. */
static inline int ending_backwards(Ending ending) {
    return REACH_REVERSED | (ending == ENDING_ATTACK ? REACH_CAPTURING : 0);
}

/* Return the map of distances from where the piece stands, and that of its distances to `end`. */
DistanceMap distance_map_from(Atlas *atlas, const Piece *piece);
DistanceMap distance_map_to(Atlas *atlas, const Piece *piece, Point end, Ending ending);

/* Return whether the point's distance is at most `radius`, or is just that. */
bool distance_is_within(DistanceMap *map, Point point, int32_t radius);
bool distance_is(DistanceMap *map, Point point, int32_t radius);

/* Returns the point's distance, or UNREACHABLE if that is above `limit`. */
int32_t distance_of(DistanceMap *map, Point point, int32_t limit);

/* Returns the length of the shortest trajectories to `end` on a map from their piece, or UNREACHABLE
 * if that is above `limit`. */
int32_t distance_to_end(DistanceMap *map, Point end, Ending ending, int32_t limit);

#endif
