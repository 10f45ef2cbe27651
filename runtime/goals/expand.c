/* Lists a node's edges, with first estimates of how hard each is to prove and to disprove. */
#include "runtime/game/state.h"
#include "runtime/goals/graph.h"

/* What goes into the estimates. */
enum {
    ATTACK_NEEDS_COST = 2, /* for each move that is still needed after an attack */
    TIER_COST = 3,         /* for each set of `tries` before the one that has it */
    UNLISTED_PROOF = 12,   /* of the attacks that are not listed yet */
    UNLISTED_DISPROOF = 2, /* for each order */
    SPARE_MOVE_COST = 2,   /* of a reply's disproof, for each move that it leaves the attacker to spare */
};

static uint32_t *merit_of(Lambda *lambda, bool is_attack, Move move) {
    const uint64_t scattered = (uint64_t)move * UINT64_C(0x9e3779b97f4a7c15);
    return &lambda->merits[is_attack][(scattered >> 32) % MERIT_SLOTS];
}

void expand_note_merit(Lambda *lambda, bool is_attack, Move move) {
    if (move >= 0)
        ++*merit_of(lambda, is_attack, move);
}

/* Among equal estimates the first edge is taken, so moves that have done well elsewhere go first. */
static void sort_edges(Lambda *lambda, const Node *node, uint32_t first) {
    enum { MOST_SORTED = 64 };
    Edge *edges = lambda->edges + node->first_edge;
    for (uint32_t i = first + 1; i < node->edge_count && i < MOST_SORTED; i++) {
        const Edge edge = edges[i];
        const uint32_t merit = *merit_of(lambda, node->is_attack, edge.move);
        uint32_t place = i;
        for (; place > first && *merit_of(lambda, node->is_attack, edges[place - 1].move) < merit; place--)
            edges[place] = edges[place - 1];
        edges[place] = edge;
    }
}

static bool is_mid_turn(const Lambda *lambda, Spot spot) {
    return state_is_mid_turn(lambda->program, spot_state(lambda, spot));
}

/* Returns whether an attacker who is to move, and needs so many moves, can still meet the aim. */
static bool is_within(Aim aim, int64_t needs) {
    return needs <= aim.order + 1 && (!aim.plies || 2 * needs - 1 <= aim.plies);
}

/* Adds an attack unless it is plainly no threat; one without `doubt` is tried first. Returns whether it
 * achieves the goal. */
static bool add_attack(Lambda *lambda, NodeId id, Spot spot, Move move, uint32_t doubt) {
    const Aim aim = lambda->nodes[id].aim;
    Aim threat = aim;
    threat.order -= aim.order && aim.order != FULL_WIDTH;
    const Spot next = spot_after(lambda, spot, move, threat, aim.order > 0);
    if (next.tested == TESTED_ACHIEVED) {
        const bool takes_ko = spot_has_retake(lambda, next, spot.latches);
        if (takes_ko && aim.mode & MODE_DEFENDER_RETAKES)
            return false;
        lambda->nodes[id].has_ko = takes_ko;
        graph_add_edge(lambda, id, (Edge){.move = move, .disproof = 1});
        return true;
    }
    if (next.tested == TESTED_FAILED)
        return false;
    if (is_mid_turn(lambda, next) || (aim.order && aim.plies != 1 && next.tested <= aim.order)) {
        const uint32_t proof = doubt ? doubt + ATTACK_NEEDS_COST * (uint32_t)next.tested : 1;
        graph_add_edge(lambda, id, (Edge){.move = move, .proof = (uint16_t)proof, .disproof = 1});
    }
    return false;
}

const Word *expand_hinted_points(Lambda *lambda, Spot spot, int order) {
    MoveList *hinted = &lambda->hinted;
    hinted->count = 0;
    goal_tries(&lambda->goal, lambda->referee, spot_state(lambda, spot), spot.latches, order, hinted);
    set_clear(lambda->points, lambda->words);
    for (size_t i = 0; i < hinted->count; i++) {
        const uint64_t point = (uint64_t)hinted->moves[i] / MAX_TIERS;
        const uint8_t tier = (uint64_t)hinted->moves[i] % MAX_TIERS;
        if (point >= lambda->program->board.slots)
            continue;
        if (!set_has(lambda->points, (Point)point, lambda->words) || tier < lambda->tiers[point])
            lambda->tiers[point] = tier;
        set_add(lambda->points, (Point)point);
    }
    return lambda->points;
}

static uint32_t tier_of(const Lambda *lambda, Move move, const Word *hinted) {
    Point points[2];
    const uint32_t count = hinted ? move_points(lambda->program, move, points) : 0;
    return count && set_has(hinted, points[count - 1], lambda->words) ? lambda->tiers[points[count - 1]] : 0;
}

void expand_attacks(Lambda *lambda, NodeId id, Spot spot) {
    graph_reopen_edges(lambda, id);
    const Node *node = &lambda->nodes[id];
    const uint32_t listed = node->edge_count;
    const Move guided = listed ? lambda->edges[node->first_edge + listed - 1].move : NO_MOVE;
    const bool tries_all = node->aim.mode & MODE_ALL_ATTACKS || is_mid_turn(lambda, spot);
    const Word *hinted = tries_all ? NULL : expand_hinted_points(lambda, spot, node->aim.order);
    lambda->has_met_ko = lambda->has_met_ko || spot_has_ban(lambda, spot, hinted);
    const size_t first = lambda->moves.count;
    const size_t end = first + spot_moves(lambda, spot, hinted);
    for (size_t i = first; i < end; i++) {
        const Move move = lambda->moves.moves[i];
        if (move != guided &&
            add_attack(lambda, id, spot, move, 1 + TIER_COST * tier_of(lambda, move, hinted)))
            break;
    }
    lambda->moves.count = first;
    sort_edges(lambda, node, listed);
}

/* A lower order or the guide's move so often does that the other attacks are listed only when they are
 * wanted. */
static void begin_attacks(Lambda *lambda, NodeId id, Spot spot, NodeId guide) {
    const Aim aim = lambda->nodes[id].aim;
    if (aim.order != FULL_WIDTH && !is_within(aim, spot.tested))
        return;
    if (aim.order && aim.order != FULL_WIDTH && spot.tested <= aim.order)
        graph_add_edge(lambda, id, (Edge){.move = EDGE_LOWER, .proof = 1, .disproof = 1});
    guide = guide ? graph_lowest(lambda, guide) : NO_NODE;
    if (guide && lambda->nodes[guide].is_attack && !lambda->nodes[guide].proof &&
        (lambda->nodes[guide].aim.order >= aim.order || !lambda->nodes[id].edge_count)) {
        const Move move = graph_best(lambda, guide).move;
        if (move >= 0 && spot_allows(lambda, spot, move) && add_attack(lambda, id, spot, move, 0))
            return;
    }
    if (lambda->nodes[id].edge_count)
        graph_add_edge(lambda, id,
                       (Edge){.move = EDGE_MORE,
                              .proof = UNLISTED_PROOF,
                              .disproof = (uint16_t)(1 + UNLISTED_DISPROOF * aim.order)});
    else
        expand_attacks(lambda, id, spot);
}

void expand_replies(Lambda *lambda, NodeId id, Spot spot) {
    graph_reopen_edges(lambda, id);
    Node *node = &lambda->nodes[id];
    const Aim aim = node->aim;
    const Word *zone =
        node->threat && !(aim.mode & MODE_ALL_REPLIES) ? zone_of_replies(lambda, spot, node->threat) : NULL;
    node->has_ko = spot_has_ban(lambda, spot, lambda->goal.has_matters ? zone : NULL);
    const size_t first = lambda->moves.count;
    const size_t end = first + spot_moves(lambda, spot, zone);
    bool is_refuted = !zone && end == first;
    for (size_t i = first; i < end && !is_refuted; i++) {
        const Move move = lambda->moves.moves[i];
        const Spot next = spot_after(lambda, spot, move, aim, true);
        Edge edge = {.move = move, .disproof = 1};
        if (next.tested >= 0) {
            const bool ends_turn = !is_mid_turn(lambda, next);
            is_refuted = ends_turn && (aim.plies == 1 || !is_within(aim_after(aim, move, true), next.tested));
            edge.proof = (uint16_t)(1 + (is_refuted ? 0 : next.tested));
            edge.disproof = (uint16_t)(is_refuted || aim.order == FULL_WIDTH
                                           ? 1
                                           : 1 + SPARE_MOVE_COST * (aim.order + 1 - next.tested));
        }
        is_refuted |= next.tested == TESTED_FAILED;
        graph_add_edge(lambda, id, edge);
    }
    lambda->moves.count = first;
    if (is_refuted)
        descent_refute(lambda, id, NO_NODE, false);
    else
        sort_edges(lambda, node, 0);
}

void expand_node(Lambda *lambda, NodeId id, Spot spot, NodeId guide) {
    Node *node = &lambda->nodes[id];
    node->is_expanded = true;
    node->first_edge = lambda->edge_count;
    node->edge_count = 0;
    node->threat = NO_NODE;
    if (node->is_attack)
        begin_attacks(lambda, id, spot, guide);
    else if (node->aim.order == FULL_WIDTH || is_mid_turn(lambda, spot))
        expand_replies(lambda, id, spot);
    else if (node->aim.order)
        graph_add_edge(lambda, id, (Edge){.move = EDGE_NULL, .proof = 1, .disproof = 1});
    else
        descent_refute(lambda, id, NO_NODE, false);
}
