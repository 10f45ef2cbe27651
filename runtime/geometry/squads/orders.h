/* One side's plan for a turn: what each of its pieces is for, and so how good each of its steps is. */
#ifndef ABG_GEOMETRY_SQUADS_ORDERS_H
#define ABG_GEOMETRY_SQUADS_ORDERS_H

#include "runtime/geometry/zones/attack.h"

/* The zone of a piece that heads for a point, or just an enemy to be attacked where it stands. */
typedef struct {
    const Piece *piece;
    Point aim;      /* the nearest, or NOWHERE */
    Point next;     /* a first stop on the way there, or where it stands */
    int32_t length; /* or UNREACHABLE */
} Quarry;

/* What is worked out once for all the side's pieces of a kind. */
typedef struct {
    Word *aims;       /* NULL if they head nowhere */
    int32_t *threats; /* by slot: the least steps in which an enemy takes one there */
    int32_t *costs;   /* by slot: the steps to an aim, dearer near an enemy; or those to an attack */
} Fields;

/* All of it lies in the atlas's arena. */
typedef struct {
    Atlas *atlas;
    Survey survey;
    int side;
    Quarry *quarries;      /* one for each piece of the atlas */
    const Quarry **duties; /* likewise: the enemy that it is set on, or NULL */
    Fields *fields;        /* by kind */
    int32_t *steps;        /* scratch, by slot, all 0 */
    Point *queue;          /* scratch, a place for each slot */
} Orders;

/* Makes the plan. A failure shows in atlas_check(). */
void orders_make(Orders *orders, Atlas *atlas, int side);

/* Returns how good it is for one of the side's pieces to be on `point` after this turn, in no unit. If
 * `reason` is not NULL, appends why. */
int64_t orders_score(Orders *orders, const Piece *piece, Point point, Text *reason);

#endif
