/* Races: positions that are decided by whose piece reaches its goal. The status of each such zone is read
 * from distances and times alone, with no position made, and the statuses bound the value. */
#ifndef ABG_GEOMETRY_GRAMMAR_RACE_H
#define ABG_GEOMETRY_GRAMMAR_RACE_H

#include "runtime/geometry/exchanges/scene.h"

enum { MOST_RACERS = 10 };

typedef enum {
    RUN_UNDECIDED,
    RUN_PROTECT,
    RUN_SHADOWED, /* a guard answers every move of the interceptor: the runner keeps pace, but may not get
                     through */
    RUN_INTERCEPT,
} RunStatus;

/* The zone of a runner, which is a piece with a goal. A piece without one is a guard. */
typedef struct {
    const Piece *runner;
    const KindGoal *goal;
    int32_t length;
    Point *path; /* the main trajectory; of several, one that keeps away from the enemy */
    RunStatus status;
    const Piece *guard; /* the one that protects or intercepts, or NULL */

    /* For RUN_PROTECT and RUN_SHADOWED. */
    int32_t time;  /* the moves it takes, less those that only answer an interceptor's */
    Point gateway; /* where the guard must go now, or NOWHERE if the runner may go first */
    Point post;    /* where the guard stands when the runner arrives unopposed */
} Run;

/* When the enemy can first be on a stop, counted in its own moves. */
typedef struct {
    int32_t bold; /* with a piece that no guard deters */
    int32_t shy;  /* with one that the guard deters */
    int32_t held; /* the same, going round what the guard dominates from where it stands */
} Deadline;

typedef struct {
    Scene *scene;
    Run runs[MOST_RACERS];
    size_t count;
    bool must_win[SIDE_COUNT], may_win[SIDE_COUNT];
    int32_t quickest[SIDE_COUNT]; /* the least length of a side's runs, or FAR */

    int32_t capacity; /* of each path, and of the deadlines */
    Deadline *deadlines;
    int32_t *walk; /* scratch: distances by slot, all FAR between uses */
    Point *walked;
} Race;

/* Prepares for the positions of a scene, or returns false without memory. Its atlas's arena holds it all. */
bool race_open(Race *race, Scene *scene);

/* Returns whether the scene's position is a race: it has few pieces, reaching a goal wins the game or as
 * good as wins it, and the guards cannot win by themselves. */
bool race_is_on(const Scene *scene);

/* Finds the runs of the scene's position, which is a race, with their statuses and what those imply. */
void race_assess(Race *race);

/* Returns whether a runner in any position has a main trajectory on which no enemy is in time. `start` is 1
 * if the enemy moves first, and otherwise 0. */
bool race_is_unopposed(const Scene *scene, const Piece *runner, int32_t start);

#endif
