/* The status of one run of a race, and the measures of time that it is read from. */
#ifndef ABG_GEOMETRY_GRAMMAR_RUN_STATUS_H
#define ABG_GEOMETRY_GRAMMAR_RUN_STATUS_H

#include "runtime/geometry/grammar/race.h"

/* Fills in the status of a run that has its path. An interceptor that an earlier run has is not used again.
 */
void run_find_status(Race *race, Run *run);

/* Returns the smaller number. */
static inline int32_t least_of(int32_t left, int32_t right) {
    return left < right ? left : right;
}

/* Returns the length of a piece's shortest trajectories to `end`, or FAR. */
static inline int32_t scene_distance(const Scene *scene, const Piece *piece, Point end, Ending ending) {
    return chart_distances(scene->chart, piece, end, ending)[piece->point];
}

/* Returns the moves that a piece needs to capture on a stop or to stand on it. */
static inline int32_t scene_time_to_stop(const Scene *scene, const Piece *piece, Point stop) {
    return least_of(scene_distance(scene, piece, stop, ENDING_ATTACK),
                    scene_distance(scene, piece, stop, ENDING_ARRIVAL));
}

/* Returns 1 if a piece's opponent is to move, and so has one more move for each stop; and otherwise 0. */
static inline int32_t scene_head_start(const Scene *scene, const Piece *piece) {
    return scene->mover != piece->side;
}

#endif
