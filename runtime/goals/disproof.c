/* Checks a doubtful disproof. It took each line that came back to a node to fail, and that node may have been
 * left open since. If it has not, the disproved nodes form a set that the attacker cannot get out of. */
#include "runtime/goals/graph.h"

static Footing worse(Footing left, Footing right) {
    return left > right ? left : right;
}

/* Lists a node on which the disproof rests, unless there is nothing to check under it. */
static Footing rest_on(Lambda *lambda, NodeId id) {
    Node *node = &lambda->nodes[id];
    if (node->disproof)
        return FOOTING_OPEN;
    if (!node->is_doubtful || node->is_listed)
        return FOOTING_FIRM;
    if (node->is_too_deep)
        return FOOTING_TOO_DEEP;
    if (!move_list_reserve(&lambda->moves, 1)) {
        referee_lack_memory(lambda->referee);
        return FOOTING_OPEN;
    }
    lambda->moves.moves[lambda->moves.count++] = id;
    node->is_listed = true;
    return FOOTING_FIRM;
}

static Footing rest_on_edges(Lambda *lambda, const Node *node) {
    if (!node->is_attack)
        return rest_on(lambda, node->refuter);
    Footing footing = FOOTING_FIRM;
    for (uint32_t i = 0; i < node->edge_count; i++) {
        const NodeId child = lambda->edges[node->first_edge + i].node;
        if (child)
            footing = worse(footing, rest_on(lambda, child));
    }
    return footing;
}

Footing disproof_footing(Lambda *lambda, NodeId id) {
    MoveList *listed = &lambda->moves;
    const size_t first = listed->count;
    Footing footing = rest_on(lambda, id);
    for (size_t i = first; i < listed->count; i++)
        footing = worse(footing, rest_on_edges(lambda, &lambda->nodes[listed->moves[i]]));
    while (listed->count > first)
        lambda->nodes[listed->moves[--listed->count]].is_listed = false;
    return footing;
}
