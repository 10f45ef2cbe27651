/* The pieces of one position, in each other's way, and the exchanges that they can make. One scene serves a
 * whole search. */
#ifndef ABG_GEOMETRY_EXCHANGES_SCENE_H
#define ABG_GEOMETRY_EXCHANGES_SCENE_H

#include "runtime/geometry/exchanges/chart.h"

/* Worths and scores are in parts of a unit of the kinds' `value`. */
enum { WORTH_SCALE = 64 };

enum { VACANT = -1, NEUTRAL = -2 };

typedef struct {
    Chart *chart;
    const Program *program;
    int mover;
    Piece *pieces;   /* those of the two sides; one that is lifted stands NOWHERE */
    int64_t *worths; /* by piece: its kind's value, unless the caller changes it */
    size_t count, capacity;
    int32_t *occupants;  /* by slot: the index of a piece, VACANT or NEUTRAL */
    int64_t least_worth; /* of a kind that has any */
    bool has_placements; /* a rule that is no piece's chooses a point, as in a drop */
    bool *is_priceless;  /* by kind: it is worth several times one of each other kind together */
    Word *occupied, *scratch;
} Scene;

/* Prepares an empty scene in the arena of the chart's atlas, or returns false without memory. */
bool scene_open(Scene *scene, Chart *chart);

/* Replaces the pieces by those of a state. */
void scene_set(Scene *scene, const State *state);

/* Takes a piece of the scene off its point, if it has one, and puts it on `point`, which may be NOWHERE. */
void scene_place(Scene *scene, const Piece *piece, Point point);

/* Returns the piece of a side on a point, or NULL. */
static inline const Piece *scene_piece_at(const Scene *scene, Point point) {
    return scene->occupants[point] >= 0 ? &scene->pieces[scene->occupants[point]] : NULL;
}

/* Returns whether a piece has a goal. */
static inline bool scene_is_runner(const Scene *scene, const Piece *piece) {
    return chart_goal(scene->chart, piece)->reward != GOAL_NONE;
}

/* Returns the present worth of a piece of the scene. */
static inline int64_t scene_worth(const Scene *scene, const Piece *piece) {
    return scene->worths[piece - scene->pieces];
}

/* Returns the worth that a kind's `value` gives it. */
static inline int64_t scene_kind_worth(const Scene *scene, int kind) {
    return scene->program->kinds[kind].value * WORTH_SCALE;
}

/* Returns what reaching its goal adds to a piece's worth. A goal that wins counts as several of the cheapest
 * pieces. */
int64_t scene_goal_gain(const Scene *scene, const Piece *runner);

/* Returns whether a piece like this could move or capture between two points, with the others where they are.
 */
bool scene_can_step(const Scene *scene, const Piece *piece, Point from, Point to);

/* Returns how many of the points that a step passes hold a piece. */
uint32_t scene_count_blockers(const Scene *scene, const Step *step);

/* Returns whether a piece like this, on `from`, could capture on `point` with the others where they are. */
bool scene_dominates(const Scene *scene, const Piece *piece, Point from, Point point);

/* Returns whether some piece of `side` dominates the point. */
bool scene_is_dominated(const Scene *scene, int side, Point point);

/* Returns what the enemies of a piece gain by the optimal exchange on its point, where they capture first
 * and either side may stop. It is never negative. */
int64_t exchange_threat(Scene *scene, const Piece *piece);

/* Returns what a piece's side gains by the optimal exchange after the piece arrives on a point that no
 * friend holds. An enemy that stood there counts as taken. */
int64_t exchange_on_arrival(Scene *scene, const Piece *piece, Point point);

#endif
