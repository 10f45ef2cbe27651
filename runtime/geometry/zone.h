/* Zones: one main trajectory, with every trajectory that can interfere with it in time. */
#ifndef ABG_GEOMETRY_ZONE_H
#define ABG_GEOMETRY_ZONE_H

#include "runtime/geometry/attack.h"

typedef enum { ZONE_UNDECIDED, ZONE_PROTECT } ZoneStatus;

/* A piece's shortest attacks on one stop. Those of level 1 end on stops of the main trajectory, and
 * those of each further level on inner stops of the level before. */
typedef struct {
    Route route;
    Bundle bundle; /* never empty */
    int32_t level;
    int32_t time; /* the moves that its side may spend on it */
} Negation;

typedef struct {
    Arena arena; /* owns the path and the negations */
    const Attack *attack;
    const Point *path; /* the main trajectory, whose length is that of the attack's route */
    int32_t time;
    Negation *negations; /* by level, piece and end */
    size_t negation_count;
    ZoneStatus status; /* protect only where that is plain without a search */
} Zone;

/* Returns the zone of the attack's trajectory of this rank, to be released with zone_free(). Times are
 * one less when the main piece's side is to move. */
Zone zone_make(const Survey *survey, const Attack *attack, int64_t rank);

/* Releases what the zone owns. */
void zone_free(Zone *zone);

/* Returns the time of the main trajectory's stop `index`, from 1. */
static inline int32_t zone_stop_time(const Zone *zone, int32_t index) {
    return zone->time - zone->attack->route.length + index;
}

/* Returns the time that a negation gives to each of its inner stops: its spare moves, plus one. */
static inline int32_t negation_stop_time(const Negation *negation) {
    return negation->time - negation->route.length + 1;
}

#endif
