/* Zones: one main trajectory, with every trajectory that can interfere with it in time. */
#ifndef ABG_GEOMETRY_ZONES_ZONE_H
#define ABG_GEOMETRY_ZONES_ZONE_H

#include "runtime/geometry/zones/attack.h"

typedef enum { ZONE_UNDECIDED, ZONE_PROTECT, ZONE_INTERCEPT } ZoneStatus;

enum {
    WHOLE_BUNDLE = -1, /* as a rank: one zone for all the main trajectories, with all their stops */
    MOST_LEVELS = 64,
};

/* A stop, with the time that a piece's trajectories give it. */
typedef struct {
    Point point;
    int32_t time;
    const Piece *piece;
} Mark;

/* A marked stop that one piece attacks in time. */
typedef struct {
    Point point;
    int32_t length, time;
} End;

/* All of one piece's ends at one level, in rising order of their points. */
typedef struct Round Round;
struct Round {
    End *ends;
    size_t count;
    int32_t level;
    const Round *earlier; /* the same piece's last before it, or NULL */
};

/* A piece's shortest attacks on one stop. Those of level 1 end on stops of the main trajectory, and
 * those of each further level on inner stops of the level before. */
typedef struct {
    Route route;
    Bundle bundle; /* never empty; in an outline it is counted, but has no layers */
    int32_t level;
    int32_t time;        /* the moves that its side may spend on it */
    const Round *round;  /* which holds its end */
    const Point *sample; /* one of its trajectories, if it has the most spare moves of its round; or NULL */
} Negation;

typedef struct {
    Arena arena; /* owns the path, the negations and the marks */
    const Attack *attack;
    bool is_whole;     /* it is the zone of a whole bundle, and `path` is the least contested of them */
    const Point *path; /* the main trajectory, whose length is that of the attack's route */
    int32_t time;
    Negation *negations; /* by level, piece and end */
    size_t negation_count;
    Mark *marks; /* the inner stops of the negations, by level and piece */
    size_t mark_count;
    int32_t contested; /* how many stops of `path` an opposing piece attacks in time */
    ZoneStatus status; /* only where it is plain without a search; see skirmish.h */
} Zone;

/* Returns whether the piece's side moves before the other, or together with it. */
bool zone_has_lead(const Atlas *atlas, const Piece *piece);

/* Returns the outline of the zone of the attack's trajectory of this rank, to be released with zone_free().
 * Times are one less if the main piece has the lead. Its cost follows the number of stops, however many
 * trajectories pass through them. Its path is NULL if the work has stopped. */
Zone zone_outline(const Survey *survey, const Attack *attack, int64_t rank, bool has_lead);

/* Gives the negations of an outline their layers. */
void zone_fill(const Survey *survey, Zone *zone);

/* Returns a zone that is filled, with the times of the atlas's position. */
Zone zone_make(const Survey *survey, const Attack *attack, int64_t rank);

/* Adds to the zone's marks. */
void zone_add_mark(Atlas *atlas, Zone *zone, Mark mark);

/* Releases what the zone owns. */
void zone_free(Zone *zone);

/* Returns the number of the negations' trajectories. */
PathTally zone_count_negations(const Zone *zone);

/* Returns "protect", "intercept" or NULL. */
const char *zone_status_name(ZoneStatus status);

/* Returns the time of the main trajectory's stop `index`, from 1. */
static inline int32_t zone_stop_time(const Zone *zone, int32_t index) {
    return zone->time - zone->attack->route.length + index;
}

/* Returns the mode, as for atlas_reach(), of the step onto a route's stop `index`, from 1. */
static inline int route_step_mode(Route route, int32_t index) {
    return index == route.length && route.ending == ENDING_ATTACK ? REACH_CAPTURING : 0;
}

/* Returns the time that a negation gives to each of its inner stops: its spare moves, plus one. */
static inline int32_t negation_stop_time(const Negation *negation) {
    return negation->time - negation->route.length + 1;
}

#endif
