/* What becomes of moves as they are found. They come in groups, so that counting them and picking
 * one need no list. */
#ifndef ABG_LOWER_SINK_H
#define ABG_LOWER_SINK_H

#include "compiler/lower/lowering.h"

typedef enum {
    SINK_LIST,  /* emits and counts them */
    SINK_COUNT, /* counts them */
    SINK_ANY,   /* finds whether there is one, and may return 1 from the function */
    SINK_PICK,  /* finds the one with a given number before it, and may return it from the function */
} SinkMode;

/* Each includes those before it. */
typedef enum {
    LEGALITY_PROPOSED,  /* in its rule's domains, and past the `require`s that hold for a whole group */
    LEGALITY_CANDIDATE, /* past every `require` */
    LEGALITY_ALLOWED,   /* no `forbid` stands in the way of its turn */
    LEGALITY_LEGAL,     /* nor does forbidden repetition */
} Legality;

/* How a rule's moves have come. Each includes those before it. */
typedef enum {
    OFFERED_NEVER,
    OFFERED_OPENLY, /* as sets, outside any block */
    OFFERED_IN_BLOCK,
    OFFERED_IN_LOOP,
} Offering;

typedef struct {
    SinkMode mode;
    Legality legality;
    uint32_t depth;      /* of blocks, where it was opened */
    Cell counter;        /* the count so far; or, in picking, how many are still to be passed */
    Offering *offerings; /* by rule */

    const Set *offered_ends; /* or NULL; by rule, where the one piece that steps has been offered moves to */

    bool has_doubts; /* `doubtful` is worked out */
    Set doubtful;    /* as doubtful_pieces() gives them */

    bool has_group; /* in picking: the group that holds the move, chosen without branches; in looking
                       for any: the union of the open groups not yet tested */
    Set ends;
    Int base, stride, place, distance;

    bool is_fused; /* the answer is wanted here, and is never returned from the function */
    Cell found;    /* then: the move if a block has picked it, or NO_MOVE */
} Sink;

/* Returns a sink; `number` is the move to pick, which must be less than their count. */
Sink open_sink(Lowering *lowering, SinkMode mode, Legality legality, Int number);

/* Returns a fused sink that picks a candidate or looks for any. Closing one that picks tells the view
 * what it knows of the move. */
Sink open_fused_sink(Lowering *lowering, SinkMode mode, Int number);

/* Comes before costly work, which a sink that looks for any move can skip if it has one. */
void return_if_any(Lowering *lowering, Sink *sink);

/* Returns whether the sink tries each move of the rule before it takes it. */
bool is_judged(const Lowering *lowering, const Sink *sink, const MoveRule *rule);

/* Returns the count, the move picked, or whether there is any. */
Int close_sink(Lowering *lowering, const Sink *sink);

/* Offers one candidate of a rule. */
void offer_move(Lowering *lowering, Sink *sink, MoveRule *rule, Int move);

/* Offers `base + stride * member` for each member of a set or a range. */
void offer_group(Lowering *lowering, Sink *sink, MoveRule *rule, Int base, int64_t stride, Value members);

#endif
