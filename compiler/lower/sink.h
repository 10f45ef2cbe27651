/* What becomes of moves as they are found. They come in groups, so that counting them and picking
 * one need no list. */
#ifndef ABG_LOWER_SINK_H
#define ABG_LOWER_SINK_H

#include "compiler/lower/lowering.h"

typedef enum {
    SINK_LIST,  /* emits and counts them */
    SINK_COUNT, /* counts them */
    SINK_ANY,   /* returns 1 from the function at the first */
    SINK_PICK,  /* finds the one with a given number before it, and may return it from the function */
} SinkMode;

/* Each includes those before it. */
typedef enum {
    LEGALITY_PROPOSED,  /* in its rule's domains, and past the `require`s that hold for a whole group */
    LEGALITY_CANDIDATE, /* past every `require` */
    LEGALITY_ALLOWED,   /* no `forbid` stands in the way of its turn */
    LEGALITY_LEGAL,     /* nor does forbidden repetition */
} Legality;

typedef struct {
    SinkMode mode;
    Legality legality;
    uint32_t depth; /* of blocks, where it was opened */
    Cell counter;   /* the count so far; or, in picking, how many are still to be passed */
    bool has_group; /* in picking: the group that holds the move, chosen without branches */
    Set ends;
    Int base, stride, place;
} Sink;

/* Returns a sink; `number` is the move to pick, which must be less than their count. */
Sink open_sink(Lowering *lowering, SinkMode mode, Legality legality, Int number);

/* Returns the count, the move picked, or for SINK_ANY 0. */
Int close_sink(Lowering *lowering, const Sink *sink);

/* Offers one candidate of a rule. */
void offer_move(Lowering *lowering, Sink *sink, MoveRule *rule, Int move);

/* Offers `base + stride * member` for each member of a set or a range. */
void offer_group(Lowering *lowering, Sink *sink, MoveRule *rule, Int base, int64_t stride, Value members);

#endif
