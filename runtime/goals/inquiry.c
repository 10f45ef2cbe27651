#include "runtime/goals/inquiry.h"

enum { ORDERS_AHEAD = 2, DIRECT_ORDER = 2, MOST_RESTARTS = 8 };

static Aim aim_at(const Lambda *lambda, const Inquiry *inquiry, int order, uint8_t mode) {
    mode |= inquiry->mode;
    if (lambda->zones == ZONES_OFF || order == FULL_WIDTH)
        mode |= MODE_ALL_ATTACKS | MODE_ALL_REPLIES;
    if (!lambda->goal.has_tries)
        mode |= MODE_ALL_ATTACKS;
    return (Aim){.order = (uint8_t)order, .mode = mode};
}

static Spot inquiry_spot(Lambda *lambda, const Inquiry *inquiry, Aim aim) {
    return spot_after(lambda, lambda->root, inquiry->move, aim, true);
}

Inquiry inquiry_begin(Lambda *lambda, Move move, uint8_t mode) {
    Inquiry inquiry = {.move = move, .mode = mode};
    const int64_t tested = inquiry_spot(lambda, &inquiry, (Aim){0}).tested;
    inquiry.is_obtained = inquiry.is_replayed = tested == TESTED_ACHIEVED;
    inquiry.is_out_of_reach = tested == TESTED_FAILED;
    return inquiry;
}

bool inquiry_may_go_on(const Lambda *lambda) {
    return lambda->budget->stop == STOP_NONE && !referee_has_fault(lambda->referee);
}

uint64_t effort_left(const Lambda *lambda, uint64_t start, uint64_t effort) {
    const uint64_t spent = lambda->budget->nodes - start;
    return spent < effort ? effort - spent : 0;
}

static void begin_spell(Lambda *lambda, uint64_t effort) {
    const uint64_t nodes = lambda->budget->nodes;
    lambda->last_node = effort < UINT64_MAX - nodes ? nodes + effort : UINT64_MAX;
}

static Answer ask(Lambda *lambda, const Inquiry *inquiry, Aim aim, bool replays, NodeId *id) {
    const Spot spot = inquiry_spot(lambda, inquiry, aim);
    *id = NO_NODE;
    if (spot.tested < 0)
        return ANSWER_UNKNOWN;
    *id = graph_node(lambda, spot, aim);
    const NodeId guide = inquiry->proof ? inquiry->proof : inquiry->guide;
    if (replays || !lambda->goal.has_matters || lambda->zones == ZONES_REPLAYED)
        return replay_solve(lambda, *id, spot, guide);
    return descent_solve(lambda, *id, spot, guide);
}

static void adopt(const Lambda *lambda, Inquiry *inquiry, NodeId id) {
    const NodeId lowest = graph_lowest(lambda, id);
    const Node *node = &lambda->nodes[lowest];
    inquiry->is_obtained = true;
    inquiry->is_replayed = node->is_replayed || node->aim.mode & MODE_ALL_REPLIES;
    inquiry->proof = lowest;
    inquiry->order = node->aim.order;
    inquiry->floor = inquiry->floor < inquiry->order ? inquiry->floor : inquiry->order;
    inquiry->sure_floor = inquiry->sure_floor < inquiry->order ? inquiry->sure_floor : inquiry->order;
}

/* Where a disproof rests on an open node, the doubtful disproofs are taken back and the search goes on. */
static Answer ask_firmly(Lambda *lambda, Inquiry *inquiry, Aim aim, NodeId *id) {
    for (;; inquiry->restarts++, lambda->epoch++) {
        const Answer answer = ask(lambda, inquiry, aim, inquiry->is_replayed, id);
        if (answer != ANSWER_NO || !(aim.mode & MODE_ALL_ATTACKS) || aim.mode & MODE_DIRECT)
            return answer;
        const Footing footing = disproof_footing(lambda, *id);
        if (footing != FOOTING_OPEN || inquiry->restarts == MOST_RESTARTS) {
            inquiry->has_gap |= footing != FOOTING_FIRM;
            return answer;
        }
    }
}

static Answer try_order(Lambda *lambda, Inquiry *inquiry, int order, uint8_t mode) {
    const Aim aim = aim_at(lambda, inquiry, order, mode);
    NodeId id;
    const Answer answer = ask_firmly(lambda, inquiry, aim, &id);
    if (answer == ANSWER_YES)
        adopt(lambda, inquiry, id);
    if (mode & MODE_DIRECT)
        return answer;
    if (answer == ANSWER_NO && order >= inquiry->floor)
        inquiry->floor = order + 1;
    if (answer == ANSWER_NO && aim.mode & MODE_ALL_ATTACKS)
        inquiry->sure_floor = order + 1;
    return answer;
}

/* Direct threats are few and quickly tested, so a proof that needs no others is looked for first. */
static bool try_within_hints(Lambda *lambda, Inquiry *inquiry, int order, uint64_t effort) {
    const uint64_t start = lambda->budget->nodes;
    begin_spell(lambda, effort - effort / 4);
    if (order == DIRECT_ORDER && lambda->zones != ZONES_OFF &&
        try_order(lambda, inquiry, order, MODE_DIRECT) == ANSWER_YES)
        return true;
    begin_spell(lambda, effort_left(lambda, start, effort));
    return try_order(lambda, inquiry, order, 0) == ANSWER_YES;
}

void inquiry_advance(Lambda *lambda, Inquiry *inquiry, int limit, uint64_t effort) {
    const uint64_t start = lambda->budget->nodes;
    if (inquiry->is_obtained && inquiry->order <= limit)
        limit = inquiry->order - 1;
    for (int order = inquiry->floor;
         order <= limit && order <= inquiry->floor + ORDERS_AHEAD && !inquiry->is_out_of_reach; order++) {
        const uint64_t left = effort_left(lambda, start, effort);
        const uint64_t share = order == limit ? left : left / 2;
        if (!left || try_within_hints(lambda, inquiry, order, share))
            return;
    }
}

void inquiry_widen(Lambda *lambda, Inquiry *inquiry, int limit, uint64_t effort) {
    begin_spell(lambda, effort);
    while (inquiry->sure_floor <= limit &&
           inquiry->sure_floor < (inquiry->is_obtained ? inquiry->order : inquiry->floor) &&
           lambda_may_go_on(lambda) &&
           try_order(lambda, inquiry, inquiry->sure_floor, MODE_ALL_ATTACKS) == ANSWER_NO)
        continue;
}

void inquiry_exhaust(Lambda *lambda, Inquiry *inquiry, uint64_t effort) {
    if (inquiry->full_width != ANSWER_UNKNOWN || inquiry->is_obtained || inquiry->is_out_of_reach)
        return;
    NodeId id;
    begin_spell(lambda, effort);
    inquiry->full_width = ask(lambda, inquiry, aim_at(lambda, inquiry, FULL_WIDTH, 0), false, &id);
    inquiry->is_out_of_reach = inquiry->full_width == ANSWER_NO && !lambda->nodes[id].is_doubtful;
}

void inquiry_adopt_full_width(Lambda *lambda, Inquiry *inquiry) {
    const Aim aim = aim_at(lambda, inquiry, FULL_WIDTH, 0);
    adopt(lambda, inquiry, graph_find(lambda, inquiry_spot(lambda, inquiry, aim), aim));
}

/* A proof is withdrawn also when a node under it is, in another inquiry's replay. */
void inquiry_replay(Lambda *lambda, Inquiry *inquiry, uint64_t effort) {
    if (!inquiry->is_obtained || inquiry->is_replayed)
        return;
    NodeId id;
    begin_spell(lambda, effort);
    const Answer answer = ask(lambda, inquiry, lambda->nodes[inquiry->proof].aim, true, &id);
    if (answer == ANSWER_YES) {
        adopt(lambda, inquiry, id);
    } else if (lambda->nodes[inquiry->proof].proof) {
        inquiry->is_obtained = false;
        inquiry->guide = inquiry->proof;
        inquiry->proof = NO_NODE;
    }
}

void inquiry_shorten(Lambda *lambda, Inquiry *inquiry, uint64_t effort) {
    begin_spell(lambda, effort);
    while (inquiry->proof && lambda->nodes[inquiry->proof].plies > 2) {
        const uint16_t plies = lambda->nodes[inquiry->proof].plies;
        Aim aim = lambda->nodes[inquiry->proof].aim;
        aim.plies = plies - 1 - plies % 2;
        NodeId id;
        if (ask(lambda, inquiry, aim, inquiry->is_replayed, &id) != ANSWER_YES ||
            lambda->nodes[id].plies >= plies)
            return;
        adopt(lambda, inquiry, id);
    }
}

NodeId inquiry_open_node(Lambda *lambda, const Inquiry *inquiry) {
    const Aim aim = aim_at(lambda, inquiry, inquiry->floor, 0);
    return graph_find(lambda, inquiry_spot(lambda, inquiry, aim), aim);
}

Move inquiry_first_move(const Lambda *lambda, const Inquiry *inquiry) {
    const Node *node = &lambda->nodes[inquiry->proof];
    if (!node->is_attack || node->proof)
        return NO_MOVE;
    const Move move = graph_best(lambda, graph_lowest(lambda, inquiry->proof)).move;
    return move < 0 ? NO_MOVE : move;
}
