/* One position's way up the orders: the root, or what follows one move from it. */
#ifndef ABG_GOALS_INQUIRY_H
#define ABG_GOALS_INQUIRY_H

#include "runtime/goals/graph.h"

/* The nodes that ZONES_AUTO spends, at most, on each sort of check. */
enum { AUDIT_EFFORT = 3000000 };

typedef struct {
    Move move;      /* from the root; NO_MOVE or EDGE_NULL will do too */
    uint8_t mode;   /* beyond what the zones and the goal call for */
    NodeId guide;   /* or NO_NODE */
    int floor;      /* the orders below it fail, as far as the hints go */
    int sure_floor; /* the orders below it fail, whatever attack is tried */
    bool has_gap;   /* but a disproof of one of them could not be confirmed */
    int restarts;   /* of searches whose disproof rested on an open node */

    bool is_obtained, is_replayed;
    int order;    /* at which it is obtained; FULL_WIDTH for none */
    NodeId proof; /* NO_NODE if the goal is achieved already */

    Answer full_width;
    bool is_out_of_reach;
} Inquiry;

/* Returns the highest order to try, for a request's order or NO_ORDER. */
static inline int order_limit(int order) {
    return order == NO_ORDER || order > HIGHEST_ORDER ? HIGHEST_ORDER : order;
}

/* Starts an inquiry, which may be settled at once. */
Inquiry inquiry_begin(Lambda *lambda, Move move, uint8_t mode);

/* Returns whether the budget lasts and the rules have not gone wrong. */
bool inquiry_may_go_on(const Lambda *lambda);

/* Each spends about `effort` nodes on orders up to `limit`: within the hints, on the lowest that is open and
 * the next few; with every attack, on those that the hints have given up, which may lower a proof's order. */
void inquiry_advance(Lambda *lambda, Inquiry *inquiry, int limit, uint64_t effort);
void inquiry_widen(Lambda *lambda, Inquiry *inquiry, int limit, uint64_t effort);

/* Spends it on a search without threats, which sets `full_width` and perhaps `is_out_of_reach`. */
void inquiry_exhaust(Lambda *lambda, Inquiry *inquiry, uint64_t effort);

/* Takes that search's proof as the inquiry's own. */
void inquiry_adopt_full_width(Lambda *lambda, Inquiry *inquiry);

/* Spends it on replaying the proof, which may then be withdrawn. */
void inquiry_replay(Lambda *lambda, Inquiry *inquiry, uint64_t effort);

/* Spends it on finding a shorter proof of the same order, as well founded. */
void inquiry_shorten(Lambda *lambda, Inquiry *inquiry, uint64_t effort);

/* Returns the node of its lowest open order, or NO_NODE if the search has not come to that. */
NodeId inquiry_open_node(Lambda *lambda, const Inquiry *inquiry);

/* Returns the first move of a proof in which the attacker moves first, or NO_MOVE. */
Move inquiry_first_move(const Lambda *lambda, const Inquiry *inquiry);

/* Returns what is left of `effort` nodes that began at the budget's count `start`. */
uint64_t effort_left(const Lambda *lambda, uint64_t start, uint64_t effort);

#endif
