/* Depth-first proof numbers over the graph of lambda trees. A threat and each lower order are nodes like any
 * other, so the numbers share the effort among them. */
#include "runtime/game/state.h"
#include "runtime/goals/graph.h"

enum {
    UNSEEN_REPLIES = 2, /* for each order: a guess at their proof number, until the threat is proved */
    RIVAL_MARGIN = 4,   /* an edge is left once it is worse than the next by one part in so many */
};

typedef struct {
    uint32_t proof, disproof;
} Numbers;

/* What a node's edges come to. The side to move wants `least` to be 0, and the other side `total`. */
typedef struct {
    uint32_t least, second, total;
    uint32_t best, best_share; /* the edge with the least, and its part of the total */
    bool is_doubtful;
} Survey;

static uint32_t sum(uint32_t left, uint32_t right) {
    if (left == ENDLESS || right == ENDLESS)
        return ENDLESS;
    return left + right < ENDLESS ? left + right : ENDLESS - 1;
}

static bool awaits_threat(const Lambda *lambda, const Node *node) {
    return node->edge_count && lambda->edges[node->first_edge].move == EDGE_NULL;
}

/* A line that comes back to a node is taken to fail. Once such a node is proved, that is all taken back. */
static Numbers numbers_of(Lambda *lambda, NodeId id, bool *is_doubtful) {
    Node *node = &lambda->nodes[id];
    if (node->is_on_path) {
        node->is_assumed = *is_doubtful = true;
        return (Numbers){ENDLESS, 0};
    }
    if (!node->disproof && node->is_doubtful && node->epoch != lambda->epoch) {
        node->proof = node->disproof = 1;
        node->is_doubtful = false;
    }
    *is_doubtful |= !node->disproof && node->is_doubtful;
    return (Numbers){node->proof, node->disproof};
}

static Survey survey(Lambda *lambda, const Node *node) {
    Survey survey = {.least = ENDLESS, .second = ENDLESS};
    for (uint32_t i = 0; i < node->edge_count; i++) {
        const Edge *edge = &lambda->edges[node->first_edge + i];
        Numbers numbers = {edge->disproof ? edge->proof : ENDLESS, edge->proof ? edge->disproof : ENDLESS};
        bool is_doubtful = false;
        if (edge->node)
            numbers = numbers_of(lambda, edge->node, &is_doubtful);
        const uint32_t own = node->is_attack ? numbers.proof : numbers.disproof;
        const uint32_t other = node->is_attack ? numbers.disproof : numbers.proof;
        survey.total = sum(survey.total, other);
        if (node->is_attack || own < survey.least)
            survey.is_doubtful = is_doubtful || (node->is_attack && survey.is_doubtful);
        if (own < survey.least) {
            survey.second = survey.least;
            survey.least = own;
            survey.best = i;
            survey.best_share = other;
        } else if (own < survey.second) {
            survey.second = own;
        }
    }
    if (survey.total && awaits_threat(lambda, node))
        survey.total = sum(survey.total, UNSEEN_REPLIES * node->aim.order);
    return survey;
}

void descent_refute(Lambda *lambda, NodeId id, NodeId refuter, bool is_doubtful) {
    Node *node = &lambda->nodes[id];
    node->proof = ENDLESS;
    node->disproof = 0;
    node->refuter = refuter;
    node->is_doubtful = is_doubtful;
    node->is_too_deep = false;
    node->is_expanded &= !is_doubtful || node->is_attack;
    node->epoch = lambda->epoch;
}

void descent_give_up(Lambda *lambda, NodeId id) {
    descent_refute(lambda, id, NO_NODE, true);
    lambda->nodes[id].is_too_deep = true;
}

static void prove(Lambda *lambda, NodeId id, Spot spot, uint32_t best) {
    Node *node = &lambda->nodes[id];
    node->proof = 0;
    node->disproof = ENDLESS;
    node->best = best;
    lambda->epoch += node->is_assumed;
    node->is_assumed = false;
    node->plies = 0;
    node->bulk = node->is_attack ? 1 : lambda->width * (1 + lambda->nodes[node->threat].bulk);
    node->has_ko = node->is_attack ? node->has_ko && !graph_best(lambda, id).node
                                   : node->has_ko || lambda->nodes[node->threat].has_ko;
    for (uint32_t i = node->is_attack ? best : 0; i < (node->is_attack ? best + 1 : node->edge_count); i++) {
        const Edge edge = lambda->edges[node->first_edge + i];
        const Node *child = &lambda->nodes[edge.node];
        const uint32_t plies = child->plies + (!edge.node || child->is_attack != node->is_attack);
        node->has_ko |= child->has_ko;
        node->bulk += child->bulk;
        if (plies > node->plies) {
            node->plies = (uint16_t)plies;
            node->best = i;
        }
    }
    /* A reply outside the zone is taken to last as long as the threat, or as the aim allows. */
    if (node->threat && !(node->aim.mode & MODE_ALL_REPLIES)) {
        uint16_t idle = lambda->nodes[node->threat].plies + 1;
        idle = node->aim.plies && idle > node->aim.plies ? node->aim.plies : idle;
        node->plies = idle > node->plies ? idle : node->plies;
    }
    zone_of_proof(lambda, id, spot);
}

Aim aim_after(Aim aim, Move move, bool ends_turn) {
    aim.order -= move == EDGE_LOWER || move == EDGE_NULL;
    if (move == EDGE_NULL)
        aim.plies = aim.mode & MODE_DIRECT ? 2 * aim.order + 1 : 0;
    else if (move >= 0 && ends_turn && aim.plies > 1)
        aim.plies--;
    return aim;
}

NodeId guide_after(const Lambda *lambda, NodeId id, NodeId guide, Move move) {
    if (move == EDGE_LOWER)
        return guide;
    const Node *like = &lambda->nodes[guide ? graph_lowest(lambda, guide) : NO_NODE];
    if (move == EDGE_NULL)
        return like->threat;
    for (uint32_t i = 0; i < like->edge_count; i++) {
        const Edge edge = lambda->edges[like->first_edge + i];
        if (edge.move == move && edge.node && !lambda->nodes[edge.node].proof)
            return edge.node;
    }
    return lambda->nodes[id].threat;
}

static void descend(Lambda *lambda, NodeId id, Spot spot, NodeId guide, Numbers limits);

static void follow_edge(Lambda *lambda, NodeId id, Spot spot, NodeId guide, uint32_t place, Numbers limits) {
    const Move move = lambda->edges[place].move;
    NodeId child = lambda->edges[place].node;
    const bool counts = !child || !lambda->nodes[child].is_expanded;
    Aim aim = aim_after(lambda->nodes[id].aim, move, false);
    const Spot next = move == EDGE_LOWER && !counts
                          ? spot
                          : spot_after(lambda, spot, move == EDGE_LOWER ? NO_MOVE : move, aim,
                                       counts && (move < 0 || !lambda->nodes[id].is_attack));
    if (next.tested < 0) {
        lambda->edges[place] =
            (Edge){move, NO_NODE, next.tested == TESTED_FAILED, next.tested == TESTED_ACHIEVED};
        return;
    }
    if (!child) {
        aim = aim_after(lambda->nodes[id].aim, move,
                        !state_is_mid_turn(lambda->program, spot_state(lambda, next)));
        child = lambda->edges[place].node = graph_node(lambda, next, aim);
        if (!child || lambda->nodes[child].is_expanded || lambda->nodes[child].is_on_path)
            return;
    }
    descend(lambda, child, next, guide_after(lambda, id, guide, move), limits);
}

static Numbers limits_below(const Node *node, Survey survey, Numbers limits) {
    const uint32_t own_limit = node->is_attack ? limits.proof : limits.disproof;
    const uint32_t other_limit = node->is_attack ? limits.disproof : limits.proof;
    const uint32_t rival = sum(survey.second, survey.second / RIVAL_MARGIN + 1);
    const uint32_t own = own_limit < rival ? own_limit : rival;
    const uint32_t room = other_limit > survey.total ? other_limit - survey.total : 1;
    const uint32_t other = other_limit == ENDLESS ? ENDLESS : sum(survey.best_share, room);
    return node->is_attack ? (Numbers){own, other} : (Numbers){other, own};
}

/* Brings the node up to date with its edges, and returns whether it is still open. */
static bool update(Lambda *lambda, NodeId id, Spot spot, Survey *edges) {
    Node *node = &lambda->nodes[id];
    *edges = survey(lambda, node);
    if (!edges->total && awaits_threat(lambda, node)) {
        node->threat = lambda->edges[node->first_edge].node;
        expand_replies(lambda, id, spot);
        if (!node->disproof)
            return false;
        *edges = survey(lambda, node);
    }
    /* A list that a fault or the want of memory has cut short shows nothing. */
    if (lambda->budget->stop == STOP_MEMORY || referee_has_fault(lambda->referee)) {
        node->is_expanded = false;
        return false;
    }
    node->proof = node->is_attack ? edges->least : edges->total;
    node->disproof = node->is_attack ? edges->total : edges->least;
    if (!edges->least)
        expand_note_merit(lambda, node->is_attack, lambda->edges[node->first_edge + edges->best].move);
    if (!node->proof)
        prove(lambda, id, spot, edges->best);
    else if (!node->disproof)
        descent_refute(lambda, id,
                       node->is_attack ? NO_NODE : lambda->edges[node->first_edge + edges->best].node,
                       edges->is_doubtful);
    return node->proof && node->disproof;
}

static void descend(Lambda *lambda, NodeId id, Spot spot, NodeId guide, Numbers limits) {
    if (!lambda->nodes[id].proof || !lambda->nodes[id].disproof)
        return;
    if (spot.depth + 1 >= lambda->deepest) {
        descent_give_up(lambda, id);
        return;
    }
    /* Numbers that go round a cycle may never come under the limits, so an old node always goes deeper. */
    bool must_go_deeper = lambda->nodes[id].is_expanded;
    if (!must_go_deeper)
        expand_node(lambda, id, spot, guide);
    lambda->nodes[id].is_on_path = true;
    Survey edges;
    while (lambda->nodes[id].disproof && update(lambda, id, spot, &edges) && lambda_may_go_on(lambda)) {
        const Node *node = &lambda->nodes[id];
        if (!must_go_deeper && (node->proof >= limits.proof || node->disproof >= limits.disproof))
            break;
        must_go_deeper = node->proof == ENDLESS - 1 || node->disproof == ENDLESS - 1;
        const uint32_t place = node->first_edge + edges.best;
        if (lambda->edges[place].move == EDGE_MORE)
            expand_attacks(lambda, id, spot);
        else
            follow_edge(lambda, id, spot, guide, place, limits_below(node, edges, limits));
    }
    lambda->nodes[id].is_on_path = false;
}

/* A replay may have withdrawn the lower order's proof on which a node's rests. Returns whether it has. */
static bool reopen_if_unfounded(Lambda *lambda, NodeId id) {
    Node *node = &lambda->nodes[id];
    if (node->proof || !node->is_attack)
        return false;
    const Edge best = graph_best(lambda, id);
    if (best.move != EDGE_LOWER || !best.node)
        return false;
    if (!lambda->nodes[best.node].proof && !reopen_if_unfounded(lambda, best.node))
        return false;
    node->proof = node->disproof = 1;
    return true;
}

Answer descent_solve(Lambda *lambda, NodeId id, Spot spot, NodeId guide) {
    if (!id)
        return ANSWER_UNKNOWN;
    bool is_doubtful = false;
    const Numbers known = numbers_of(lambda, id, &is_doubtful);
    if (!known.disproof)
        return ANSWER_NO;
    do {
        if (lambda_may_go_on(lambda))
            descend(lambda, id, spot, guide, (Numbers){ENDLESS, ENDLESS});
    } while (reopen_if_unfounded(lambda, id));
    const Node *node = &lambda->nodes[id];
    if (referee_has_fault(lambda->referee) || (node->proof && node->disproof))
        return ANSWER_UNKNOWN;
    return node->proof ? ANSWER_NO : ANSWER_YES;
}
