/* Makes a proof of what was found within zones: the threat is replayed after every reply that was left out,
 * and searched afresh where that breaks. A node that does not hold is withdrawn. */
#include "runtime/game/state.h"
#include "runtime/goals/graph.h"

enum { REPLY_AND_THREAT = 2 }; /* plies */

static bool is_doubtful(const Lambda *lambda, NodeId id) {
    return lambda->nodes[id].is_on_path || lambda->nodes[id].is_doubtful;
}

/* Sets `*child` to the node after a move, or to NO_NODE if that settles the goal. */
static Answer replay_move(Lambda *lambda, NodeId id, Spot spot, Move move, NodeId *child) {
    const Aim aim = lambda->nodes[id].aim;
    const Spot next =
        spot_after(lambda, spot, move == EDGE_LOWER ? NO_MOVE : move, aim_after(aim, move, false), true);
    *child = NO_NODE;
    if (referee_has_fault(lambda->referee))
        return ANSWER_UNKNOWN;
    if (next.tested < 0)
        return next.tested == TESTED_ACHIEVED ? ANSWER_YES : ANSWER_NO;
    *child = graph_node(lambda, next,
                        aim_after(aim, move, !state_is_mid_turn(lambda->program, spot_state(lambda, next))));
    return replay_solve(lambda, *child, next, guide_after(lambda, id, id, move));
}

static void take_in(Lambda *lambda, NodeId id, NodeId child) {
    Node *node = &lambda->nodes[id];
    const Node *next = &lambda->nodes[child];
    const uint32_t plies = next->plies + (!child || next->is_attack != node->is_attack);
    node->plies = node->is_attack || plies > node->plies ? (uint16_t)plies : node->plies;
    node->has_ko |= next->has_ko;
}

static Answer replay_attack(Lambda *lambda, NodeId id, Spot spot) {
    NodeId child;
    const Answer answer = replay_move(lambda, id, spot, graph_best(lambda, id).move, &child);
    Node *node = &lambda->nodes[id];
    if (answer == ANSWER_YES)
        take_in(lambda, id, child);
    if (answer == ANSWER_NO) {
        node->proof = node->disproof = 1;
        if (!child)
            lambda->edges[node->first_edge + node->best] = (Edge){.move = NO_MOVE, .proof = 1};
    }
    return answer;
}

/* Most replies lose to the very move that was threatened, and need no node. */
static bool loses_at_once(Lambda *lambda, Aim aim, Spot spot, Move reply, Move threat) {
    const Spot next = spot_after(lambda, spot, reply, aim, false);
    return next.tested >= 0 && spot_is_attack(lambda, next) && spot_allows(lambda, next, threat) &&
           spot_after(lambda, next, threat, aim, false).tested == TESTED_ACHIEVED;
}

static Answer replay_defence(Lambda *lambda, NodeId id, Spot spot) {
    const Aim aim = lambda->nodes[id].aim;
    NodeId child = NO_NODE;
    Answer answer = ANSWER_YES;
    Move threat = NO_MOVE;
    if (lambda->nodes[id].threat) {
        answer = replay_move(lambda, id, spot, EDGE_NULL, &child);
        if (answer == ANSWER_YES && child && !graph_best(lambda, graph_lowest(lambda, child)).node)
            threat = graph_best(lambda, graph_lowest(lambda, child)).move;
    }
    const size_t first = lambda->moves.count;
    const size_t end = first + (answer == ANSWER_YES ? spot_moves(lambda, spot, NULL) : 0);
    if (answer == ANSWER_YES && end == first)
        answer = ANSWER_NO;
    for (size_t i = first; i < end && answer == ANSWER_YES; i++) {
        const Move reply = lambda->moves.moves[i];
        if (threat != NO_MOVE && loses_at_once(lambda, aim, spot, reply, threat)) {
            if (lambda->nodes[id].plies < REPLY_AND_THREAT)
                lambda->nodes[id].plies = REPLY_AND_THREAT;
            continue;
        }
        answer = replay_move(lambda, id, spot, reply, &child);
        if (answer == ANSWER_YES)
            take_in(lambda, id, child);
    }
    lambda->moves.count = first;
    if (referee_has_fault(lambda->referee))
        return ANSWER_UNKNOWN;
    if (answer == ANSWER_NO)
        descent_refute(lambda, id, child, is_doubtful(lambda, child));
    return answer;
}

Answer replay_solve(Lambda *lambda, NodeId id, Spot spot, NodeId guide) {
    for (;;) {
        Answer answer = descent_solve(lambda, id, spot, guide);
        Node *node = &lambda->nodes[id];
        if (answer != ANSWER_YES || node->is_replayed || node->aim.mode & MODE_ALL_REPLIES)
            return answer;
        if (!lambda_may_go_on(lambda))
            return ANSWER_UNKNOWN;
        if (spot.depth + 2 >= lambda->deepest) {
            descent_give_up(lambda, id);
            return ANSWER_NO;
        }
        const bool is_attack = node->is_attack;
        node->is_on_path = true;
        answer = is_attack ? replay_attack(lambda, id, spot) : replay_defence(lambda, id, spot);
        node = &lambda->nodes[id];
        node->is_on_path = false;
        node->is_replayed = answer == ANSWER_YES;
        if (node->is_replayed && node->is_assumed)
            lambda->epoch++;
        if (answer != ANSWER_NO || !is_attack)
            return answer;
    }
}
