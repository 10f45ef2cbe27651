/* Distance maps: a piece's steps from a point or to it, ring by ring. */
#ifndef ABG_GEOMETRY_DISTANCE_H
#define ABG_GEOMETRY_DISTANCE_H

#include "runtime/geometry/archive.h"

enum { UNREACHABLE = INT32_MAX };

/* How a trajectory ends. Every earlier step is a move. */
typedef enum { ENDING_ARRIVAL, ENDING_ATTACK } Ending;

/* The slots are grouped in patches of this many, so that things far apart are soon told so. */
enum { PATCH_SIZE = 16 };

/* The slots from `low` up to, but without, `high`. Zero is empty. */
typedef struct {
    Point low, high;
} SlotRange;

/* Widens the range to hold the point. */
static inline void slot_range_add(SlotRange *range, Point point) {
    if (range->high == 0 || point < range->low)
        range->low = point;
    if (point >= range->high)
        range->high = point + 1;
}

/* The points found so far round one centre. They lie in the archive, and grow only on demand. */
struct Rings {
    int32_t *steps; /* by slot: one more than its distance, or 0 */
    Point *points;  /* those found, the nearer first */
    size_t count, capacity;
    size_t outer;   /* where the outermost ring begins among them */
    int32_t radius; /* of that ring; UNREACHABLE once there are no more */

    int32_t *attacks;      /* by slot: the length of the shortest attack on it, or 0 */
    Word *patches;         /* those that hold an attacked point */
    SlotRange attacked;    /* holds them all */
    size_t attacker_count; /* how many of `points` have had their captures entered */
    int32_t attack_radius; /* all attacks of this length are entered */
};

/* A map may be copied freely. It lasts as long as its atlas. */
typedef struct {
    Atlas *atlas;
    Piece piece; /* standing at the centre */
    int first_mode, mode;
    Rings *rings; /* NULL until it is asked about */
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

/* Returns the points whose distance is just `radius`, in no order. */
PointList distance_ring(DistanceMap *map, int32_t radius);

/* Returns the lowest of the nearest points of a set, the centre aside; or NOWHERE if none is within `limit`.
 */
Point distance_nearest(DistanceMap *map, const Word *points, int32_t limit);

/* Returns the rings of a map from a piece, with every point entered that it attacks within `limit` steps,
 * and every distance below that; or NULL if the work has stopped. */
const Rings *distance_attacks(DistanceMap *map, int32_t limit);

/* Returns the same as distance_to_end() for an attack. It is the quicker where many points are asked about.
 */
int32_t distance_to_attack(DistanceMap *map, Point end, int32_t limit);

/* Returns the width of a set of patches. */
static inline uint32_t patch_words(const Board *board) {
    return board->words / PATCH_SIZE + 1;
}

#endif
