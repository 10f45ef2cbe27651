/* Construction: a move found from the distances to gateways, by looking at each move and its replies and no
 * further. It is a necessary condition only; replay.h proves or refutes it. */
#ifndef ABG_GEOMETRY_CONSTRUCTION_CONSTRUCT_H
#define ABG_GEOMETRY_CONSTRUCTION_CONSTRUCT_H

#include "runtime/geometry/construction/theatre.h"

typedef enum {
    PLAN_APPROACH, /* better the standing, by nearing the regions of the zones whose status is unwanted */
    PLAN_PLAY_OUT, /* keep it, by playing out the zones */
} PlanKind;

/* A legal move, judged. */
typedef struct {
    Move move;
    bool is_kept;
    /* In an approach: */
    Move reply; /* the one that leaves the greatest total; NO_MOVE if after each a region has been entered */
    int32_t total;
    int32_t distances[MOST_FRONTS]; /* after that reply, by front */
    int32_t nearer;                 /* how many of the regions the move itself nears */
    /* In playing out: */
    Value standing;
    int32_t arrival; /* its side's earliest, after the move */
} Candidate;

/* It may not be moved once it is open. */
typedef struct {
    Theatre theatre; /* the fronts whose region has a distance are the goals */
    PlanKind kind;
    Value aim;
    int32_t total;         /* of the goals' distances */
    Candidate *candidates; /* those that are kept come first, the best before the others */
    size_t candidate_count, kept_count;
} Construction;

/* Returns why a game is not one for construction, or NULL if it is. */
const char *construction_obstacle(const Program *program);

/* Constructs a plan of this kind for the side to move. It keeps no move if there is no such plan. It is
 * released with construction_close(), and a failure shows in atlas_check(). */
void construction_open(Construction *construction, const Atlas *earlier, const State *state, PlanKind kind);
void construction_close(Construction *construction);

#endif
