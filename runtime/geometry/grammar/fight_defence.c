/* The defences that a refutation brings into a fight. */
#include "runtime/geometry/grammar/fight.h"

enum { REFUTATION_LENGTH = 3, COST_OPEN_DEFENCE = 3, COST_CLOSED_DEFENCE = 6 };

static bool passes(const Step *step, Point point) {
    for (uint32_t index = 0; step && index < step->passed.count; index++)
        if (step->passed.points[index] == point)
            return true;
    return false;
}

/* Returns how a move would have hindered one move of the refutation. */
static Motive find_defence(const Scene *scene, const Piece *piece, Point to, const Branch *blow) {
    const PieceStep shift = piece_step(scene->program, blow->move);
    if (shift.from == NOWHERE)
        return (Motive){PURPOSE_WAIT, NOWHERE};
    for (size_t index = 0; index < MOST_MOTIVES && index < blow->zone_count; index++) {
        const Motive motive = blow->motives[index];
        const Piece *target = motive.point == NOWHERE ? NULL : scene_piece_at(scene, motive.point);
        if (target == piece || (target && target->side == piece->side && scene->is_priceless[target->kind] &&
                                chart_step(scene->chart, target, 0, target->point, piece->point)))
            return (Motive){PURPOSE_RETREAT, motive.point};
    }
    const Piece *enemy = scene_piece_at(scene, shift.from);
    if (to == shift.to ||
        (enemy && passes(chart_step(scene->chart, enemy, REACH_CAPTURING, shift.from, shift.to), to)))
        return (Motive){PURPOSE_BLOCK, shift.to};
    if (scene_dominates(scene, piece, to, shift.to) && !scene_dominates(scene, piece, piece->point, shift.to))
        return (Motive){PURPOSE_DOMINATE, shift.to};
    return (Motive){PURPOSE_WAIT, NOWHERE};
}

static void bring_in_against(const Scene *scene, Node *node, const Branch *blow) {
    for (Branch *branch = node->branches; branch < node->branches + node->branch_count; branch++) {
        const PieceStep shift = piece_step(scene->program, branch->move);
        const Piece *piece = shift.from == NOWHERE ? NULL : scene_piece_at(scene, shift.from);
        if (!piece || branch->is_defence)
            continue;
        const Motive motive = find_defence(scene, piece, shift.to, blow);
        if (motive.purpose == PURPOSE_WAIT)
            continue;
        branch_serve(branch, motive.purpose, motive.point);
        branch->is_defence = true;
        branch->is_brought_in = branch->is_dormant;
        branch->is_dormant = false;
        const int32_t cost = branch->is_closed ? COST_CLOSED_DEFENCE : COST_OPEN_DEFENCE;
        branch->cost = (uint8_t)(cost < branch->cost ? cost : branch->cost);
    }
}

void fight_bring_in(Tree *tree, Node *node, const Node *refutation) {
    if (!refutation->best || refutation->best == node->answered)
        return;
    node->answered = refutation->best;
    tree_show(tree, node);
    const Node *step = refutation;
    for (int index = 0; index < REFUTATION_LENGTH && step && step->best; index++) {
        if (step->mover != node->mover && step->best->move != NO_MOVE)
            bring_in_against(&tree->scene, node, step->best);
        step = step->best->child;
    }
}
