/* Relevancy zones. Set 0 of a zone has the points that a proof plays on or changes, and set k those at which
 * the defender, given k free moves beforehand, might spoil it. A null move uses one of those moves up. The
 * zones are a guess: only a replay makes a proof of what was found within them. */
#include "runtime/game/state.h"
#include "runtime/goals/graph.h"

static void add_move(const Lambda *lambda, Move move, Word *set) {
    Point points[2];
    for (uint32_t count = move_points(lambda->program, move, points); count; count--)
        set_add(set, points[count - 1]);
}

static void add_changes(Lambda *lambda, NodeId id, Spot spot, Move move, Word *set) {
    const Program *program = lambda->program;
    const State *before = spot_state(lambda, spot);
    const State *after = spot_state(lambda, spot_after(lambda, spot, move, lambda->nodes[id].aim, false));
    add_move(lambda, move, set);
    for (const Field *field = program->fields; field < program->fields + program->field_count; field++) {
        if (field->role != FIELD_PIECES)
            continue;
        const Word *old = state_set(before, field, 0);
        const Word *new = state_set(after, field, 0);
        for (uint32_t i = 0; i < lambda->words; i++)
            set[i] |= old[i] ^ new[i];
    }
}

/* Adds the hinted points of the first `grades` tiers, each to the set of its tier. */
static void add_hints(Lambda *lambda, Spot spot, Word *sets, const Word *used, uint32_t grades) {
    MoveList *hinted = &lambda->hinted;
    hinted->count = 0;
    goal_matters(&lambda->goal, lambda->referee, spot_state(lambda, spot), spot.latches, used, hinted);
    for (size_t i = 0; i < hinted->count; i++) {
        const uint64_t point = (uint64_t)hinted->moves[i] / MAX_TIERS;
        const uint64_t tier = (uint64_t)hinted->moves[i] % MAX_TIERS;
        if (tier < grades && point < lambda->program->board.slots)
            set_add(sets + tier * lambda->words, (Point)point);
    }
}

const Word *zone_of_replies(Lambda *lambda, Spot spot, NodeId threat) {
    const Word *zone = graph_zone(lambda, threat);
    set_copy(lambda->points, zone + lambda->words, lambda->words);
    add_hints(lambda, spot, lambda->points, zone, 1);
    return lambda->points;
}

static void add_defence(Lambda *lambda, const Node *node, Spot spot, Word *zone) {
    const uint32_t words = lambda->words;
    const Word *threat = graph_zone(lambda, node->threat);
    for (uint32_t grade = 0; grade < ZONE_GRADES; grade++)
        set_copy(zone + (size_t)grade * words, threat + (size_t)(grade + (grade + 1 < ZONE_GRADES)) * words,
                 words);
    for (uint32_t i = 0; i < node->edge_count; i++) {
        const Edge edge = lambda->edges[node->first_edge + i];
        add_move(lambda, edge.move, zone);
        set_union(zone, zone, graph_zone(lambda, edge.node), ZONE_GRADES * words);
    }
    add_hints(lambda, spot, zone, zone, ZONE_GRADES);
}

void zone_of_proof(Lambda *lambda, NodeId id, Spot spot) {
    Node *node = &lambda->nodes[id];
    const uint32_t words = lambda->words;
    if (node->aim.mode & MODE_ALL_REPLIES)
        return;
    if (node->is_attack && graph_best(lambda, id).move == EDGE_LOWER) {
        node->zone = lambda->nodes[graph_best(lambda, id).node].zone;
        return;
    }
    Word *zone = graph_new_zone(lambda, id);
    if (!zone)
        return;
    if (node->is_attack) {
        const Edge best = graph_best(lambda, id);
        set_copy(zone, graph_zone(lambda, best.node), ZONE_GRADES * words);
        add_changes(lambda, id, spot, best.move, zone);
    } else {
        add_defence(lambda, node, spot, zone);
    }
    for (Word *set = zone + words; set < zone + (size_t)ZONE_GRADES * words; set += words)
        set_union(set, set, set - words, words);
}
