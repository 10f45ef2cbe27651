/* A position read as a race: each piece that heads for a point has a zone, and the zones' statuses say who
 * gets through first. It is for games of alternate turns, and is an estimate. */
#ifndef ABG_GEOMETRY_CONSTRUCTION_THEATRE_H
#define ABG_GEOMETRY_CONSTRUCTION_THEATRE_H

#include "runtime/geometry/zones/region.h"
#include "runtime/search/solve.h"

enum { MOST_FRONTS = 6, MOST_FREE_PIECES = 3 /* of one side */ };

/* The zone of a piece's nearest aim. */
typedef struct {
    Zone zone;
    ZoneStatus status; /* with the position's side to move */
    int32_t arrival;   /* in plies from now, if it gets through; or UNREACHABLE */
    Region region;     /* once it is measured: that of the free piece which is nearest to one */
} Front;

/* It may not be moved once it is open. */
typedef struct {
    Atlas atlas;
    Survey survey;
    int side; /* for whom it is read */
    Front fronts[MOST_FRONTS];
    size_t front_count;
    bool is_crowded;              /* there are too many fronts or free pieces, and none was looked at */
    int64_t free_material;        /* the value of the side's pieces that head nowhere, less the other's */
    int32_t arrivals[SIDE_COUNT]; /* the earliest of each side */
    Value standing;
} Theatre;

/* Reads `state`, to which `last` (or NO_MOVE) has led. It is released with theatre_close(), and a failure
 * shows in atlas_check(). */
void theatre_open(Theatre *theatre, const Atlas *earlier, const State *state, Move last, int side);
void theatre_close(Theatre *theatre);

/* Finds a front's region as region_find() does, and returns its distance. */
int32_t theatre_measure(Theatre *theatre, Front *front, int32_t limit);

/* Returns what a race comes to for the first. An arrival that is answered on the next ply is a draw. */
Value theatre_race(int32_t own_arrival, int32_t their_arrival);

#endif
