/* The quality of a main trajectory, from the optimal exchanges on its stops and on its target's retreats. It
 * is constant quality while the scene has the pieces' own values, and situational quality once they have been
 * raised by their spots. */
#ifndef ABG_GEOMETRY_EXCHANGES_QUALITY_H
#define ABG_GEOMETRY_EXCHANGES_QUALITY_H

#include "runtime/geometry/exchanges/scene.h"
#include "runtime/geometry/zones/attack.h"

typedef enum {
    QUALITY_CLOSED = 0, /* on three stops or more */
    QUALITY_TWO_CLOSED = 1,
    QUALITY_ONE_CLOSED = 2,
    QUALITY_OPEN = 4,
    QUALITY_VULNERABLE = 8, /* open, and every retreat of the target is closed */
} Quality;

/* A piece's value rises by the sum of its spots, divided by this. */
enum { SPOT_DIVISOR = 8 };

/* A stop of the main piece, or a retreat of its target. */
typedef struct {
    Point point;
    bool is_retreat;
    bool is_blocked;       /* a friend holds it, or a piece is in the way; there is then no exchange */
    int64_t exchange;      /* for the side that arrives */
    const bool *is_in_opt; /* by piece of the scene: its absence would change the exchange */
} Visit;

/* Told of each visit. What it is given lasts for the call. */
typedef struct {
    void (*see)(void *context, const Visit *visit);
    void *context;
    bool *is_in_opt; /* room for every piece of the scene */
} Visitor;

/* Returns whether the exchange there does not lose. */
static inline bool visit_is_open(const Visit *visit) {
    return !visit->is_blocked && visit->exchange >= 0;
}

/* Returns the quality of one of an attack's trajectories, by the scene's present worths. The scene shows the
 * attack's position, on a board that is not shared. `visitor` may be NULL. */
Quality quality_of(Scene *scene, const Attack *attack, const Point *path, const Visitor *visitor);

/* Sets `worths`, by piece of the scene, to the situational values that the survey's trajectories give. Of a
 * very large bundle an even sample is taken. */
void quality_find_values(Scene *scene, const Survey *survey, int64_t *worths);

#endif
