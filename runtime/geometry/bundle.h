/* Bundles: trajectories of one piece, one length and one end, kept as a graph in layers. There may be
 * too many to list, but they are always counted. */
#ifndef ABG_GEOMETRY_BUNDLE_H
#define ABG_GEOMETRY_BUNDLE_H

#include "runtime/geometry/distance.h"

/* A count of any size. `exact` stops at INT64_MAX, and only `rough` goes on. */
typedef struct {
    int64_t exact;
    double rough;
} PathTally;

/* A point at one step of some trajectories. A layer has the same point twice only where the way there
 * decides how they may go on. */
typedef struct Waypoint Waypoint;
struct Waypoint {
    Point point;
    bool is_used;     /* the start leads to it; those that are not belong to no trajectory */
    PathTally onward; /* the ways from here to the end */
    Waypoint **next;
    size_t next_count;
};

typedef struct {
    Waypoint *waypoints; /* in rising order of their points */
    size_t count;
} Layer;

/* Zero is an empty bundle. */
typedef struct {
    PathTally count;
    int32_t length;
    const Layer *layers; /* from the start to the end, both included; NULL if it is empty */
} Bundle;

/* What a sieve keeps in mind about the rest of a trajectory. Equal notes share a waypoint. */
typedef struct {
    int32_t *items;
    size_t count;
} Notes;

/* The step from `from`, which is `index` steps after the start, to `to`. */
typedef struct {
    int32_t index;
    Point from, to;
} Stride;

/* Chooses trajectories a step at a time, from the end backwards. It admits only the piece's own point
 * at index 0, and leaves no notes there. */
typedef struct {
    /* Returns whether the step may be taken. `notes` is a copy of those at `to`, with room for one more
     * item, and is to be turned into those at `from`. */
    bool (*admits)(void *context, Stride stride, Notes *notes);
    void *context;
    Notes last_notes; /* those at the end */
} Sieve;

/* A piece's way to an end, in so many steps. */
typedef struct {
    const Piece *piece;
    Point end;
    Ending ending;
    int32_t length;
} Route;

/* Returns the trajectories along a route that the sieve admits. The bundle lies in `arena`. */
Bundle bundle_sift(Atlas *atlas, Route route, Sieve sieve, Arena *arena);

/* Sets `path`, which has room for the length plus one, to the trajectory of this rank, from 0. They
 * are ranked by their points, from the start. */
void bundle_path(const Bundle *bundle, int64_t rank, Point *path);

/* Returns the trajectories whose first step is to `point`, without that step. The bundle lies in `arena`, and
 * shares what is further on with the old one. */
Bundle bundle_shorten(Atlas *atlas, const Bundle *bundle, Point point, Arena *arena);

/* Returns the bundle of one trajectory along the route. */
Bundle bundle_of_path(Atlas *atlas, Route route, const Point *path, Arena *arena);

/* Adds to `set` the points of every trajectory, with both ends. */
void bundle_add_points(const Bundle *bundle, Word *set);

/* Returns the sum of two counts. */
PathTally tally_add(PathTally left, PathTally right);

/* Returns whether `exact` is the count. */
static inline bool tally_is_exact(PathTally tally) {
    return tally.exact < INT64_MAX;
}

#endif
