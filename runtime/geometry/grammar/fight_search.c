/* The search of a fight: alpha-beta with a window of no width, in which a side that has enough may stop. */
#include "runtime/geometry/grammar/fight.h"

#include "runtime/game/state.h"

enum {
    DEEPEST_FIGHT = 120, /* in moves; the others are depths, which moves use up by their cost */
    COST_STOP = 4,       /* and a share of what is left */
    COST_WAIT = 12,
    STOP_SHARE = 4,
    DEAREST_FIRST_MOVE = 8,
    HOPEFUL_DEPTH = 8,        /* with this much left, a move may win more than its zones aim at */
    PROMOTION_DEPTH = 6,      /* for judging the end of a race */
    MARGIN = WORTH_SCALE / 2, /* what a move may win unforeseen */
};

/* One question about one node: is its score at least the target? */
typedef struct {
    Tree *tree;
    Node *node;
    int64_t target;
    int32_t depth;
    int64_t best;
    Branch *choice;
} Probe;

static int64_t clamp(int64_t score, const Node *node) {
    if (node->must_win[node->mover])
        return node->is_over ? SCORE_WON : SCORE_SURE;
    if (node->must_win[!node->mover])
        return node->is_over ? -SCORE_WON : -SCORE_SURE;
    if (!node->may_win[node->mover] && score > 0)
        return 0;
    return !node->may_win[!node->mover] && score < 0 ? 0 : score;
}

/* A side whose every move captures is taken to be compelled, as in draughts. */
static bool is_compelled(Tree *tree, const Node *node) {
    const Scene *scene = &tree->scene;
    tree->moves.count = 0;
    const size_t count = referee_moves(tree->referee, node->state, &tree->moves);
    tree->has_faulty_path = referee_has_fault(tree->referee);
    for (size_t index = 0; index < count; index++) {
        const PieceStep step = piece_step(tree->program, tree->moves.moves[index]);
        if (step.kind == NO_INDEX ||
            (scene->occupants[step.to] == VACANT &&
             chart_step(scene->chart, &(Piece){step.kind, node->mover, step.from}, 0, step.from, step.to)))
            return false;
    }
    return true;
}

static void appraise(Tree *tree, Node *node) {
    if (node->is_appraised)
        return;
    node->is_appraised = true;
    if (!node->is_over) {
        tree_show(tree, node);
        node->score = fight_appraise(&tree->scene);
        node->is_forced = state_is_mid_turn(tree->program, node->state) || fight_find_check(&tree->scene) ||
                          is_compelled(tree, node);
    }
    node->score = clamp(node->score, node);
}

static bool try_branch(Probe *probe, Branch *branch, int32_t depth) {
    Tree *tree = probe->tree;
    const uint64_t size = tree->size;
    Node *child = tree_enter(tree, probe->node, branch);
    if (!child)
        return true;
    const int64_t score = child->mover == probe->node->mover
                              ? fight_search(tree, child, probe->target, depth)
                              : -fight_search(tree, child, 1 - probe->target, depth);
    tree_leave(tree, branch, size);
    if (score > probe->best || (!probe->choice && score == probe->best)) {
        probe->best = score;
        probe->choice = branch;
    }
    return score >= probe->target;
}

static void settle_for(Probe *probe, int64_t score) {
    probe->best = score > probe->best ? score : probe->best;
}

/* Returns whether the move is worth making at this depth. One that could not reach the target even by winning
 * all that its zones aim at is cut. */
static bool is_promising(Probe *probe, const Branch *branch) {
    const Node *node = probe->node;
    const bool is_behind = node->score < probe->target;
    if (probe->tree->is_wide && probe->depth >= COST_WAIT && (branch->is_dormant || branch->is_brought_in))
        return true;
    if (branch->is_dormant)
        return false;
    if (!is_behind && branch->is_defence)
        return probe->depth >= branch->cost || !branch->is_closed;
    if (probe->depth < branch->cost) {
        if (branch->winnings < 0)
            return false;
        const int64_t reach = node->score + branch->winnings + MARGIN;
        if (reach >= probe->target || branch->hope == SCORE_WON)
            return true;
        settle_for(probe, reach);
        return false;
    }
    if (is_behind && branch->is_brought_in)
        return false;
    if (branch->hope == SCORE_WON || probe->depth - branch->cost >= HOPEFUL_DEPTH ||
        node->score + branch->hope + MARGIN >= probe->target)
        return true;
    settle_for(probe, node->score + branch->hope + MARGIN);
    return false;
}

static bool try_moves(Probe *probe, bool is_every_move) {
    Node *node = probe->node;
    Branch *first = node->best && node->best != &node->stop ? node->best : NULL;
    for (uint32_t index = first ? 0 : 1; index <= node->branch_count; index++) {
        Branch *branch = index ? &node->branches[index - 1] : first;
        if ((index && branch == first) || (!is_every_move && !is_promising(probe, branch)))
            continue;
        const int32_t cost = node == probe->tree->root && branch->cost > DEAREST_FIRST_MOVE
                                 ? DEAREST_FIRST_MOVE
                                 : branch->cost;
        if (try_branch(probe, branch, probe->depth > cost ? probe->depth - cost : 0))
            return true;
    }
    return false;
}

/* A side that has enough stops, to see what the other threatens. Returns whether it still has enough. */
static bool try_stop(Probe *probe) {
    Node *node = probe->node;
    const bool follows_stop = node->stop.child && node->stop.child->is_on_path;
    if (probe->depth <= 0 || follows_stop) {
        probe->best = node->score;
        return true;
    }
    const int32_t depth = probe->depth - COST_STOP - probe->depth / STOP_SHARE;
    if (try_branch(probe, &node->stop, depth > 0 ? depth : 0)) {
        probe->best = probe->best > node->score ? node->score : probe->best;
        return true;
    }
    tree_list(probe->tree, node, fight_plan);
    fight_bring_in(probe->tree, node, node->stop.child);
    return false;
}

static void search_moves(Probe *probe) {
    Node *node = probe->node;
    Tree *tree = probe->tree;
    if (node->is_forced || node == tree->root) {
        tree_list(tree, node, fight_plan);
        try_moves(probe, true);
        return;
    }
    if (node->score < probe->target)
        probe->best = node->score;
    else if (try_stop(probe))
        return;
    tree_list(tree, node, fight_plan);
    /* A loss is too much to accept while some move is untried. */
    if (!try_moves(probe, false) && probe->best < -SCORE_SURE / 2 && node->score > -SCORE_SURE / 2) {
        for (Branch *branch = node->branches; branch < node->branches + node->branch_count; branch++)
            branch->is_brought_in |= branch->is_dormant;
        try_moves(probe, true);
    }
}

int64_t fight_search(Tree *tree, Node *node, int64_t target, int32_t depth) {
    appraise(tree, node);
    if (node->is_on_path)
        return 0;
    const bool is_decided = node->score > SCORE_SURE / 2 || node->score < -SCORE_SURE / 2 ||
                            (!node->may_win[0] && !node->may_win[1]) || (node->is_race && tree->is_racing);
    if (node->is_over || (is_decided && node != tree->root) || tree->fight_depth >= DEEPEST_FIGHT)
        return node->score;
    if (node->lower.depth >= depth && node->lower.score >= target)
        return node->lower.score;
    if (node->upper.depth >= depth && node->upper.score < target)
        return node->upper.score;

    Probe probe = {tree, node, target, depth, -SCORE_WON, NULL};
    node->is_on_path = true;
    tree->fight_depth++;
    search_moves(&probe);
    tree->fight_depth--;
    node->is_on_path = false;
    if (tree_is_stopped(tree))
        return 0;
    const bool is_final = probe.best == SCORE_WON || probe.best == -SCORE_WON;
    *(probe.best >= target ? &node->lower : &node->upper) = (Bound){probe.best, is_final ? INT32_MAX : depth};
    if (probe.best >= target || !node->best)
        node->best = probe.choice;
    return probe.best;
}

bool fight_is_won(Tree *tree, Node *node, int side) {
    const Program *program = tree->program;
    int64_t lead = 1;
    for (int kind = 0; kind < (int)program->kind_count; kind++) {
        const KindGoal *goal = chart_goal(&tree->chart, &(Piece){kind, side, NOWHERE});
        const int64_t gain = (program->kinds[goal->becomes].value - program->kinds[kind].value) * WORTH_SCALE;
        lead = gain / 2 > lead ? gain / 2 : lead;
    }
    const int32_t depth = PROMOTION_DEPTH;
    return node->mover == side ? fight_search(tree, node, lead, depth) >= lead
                               : fight_search(tree, node, 1 - lead, depth) <= -lead;
}
