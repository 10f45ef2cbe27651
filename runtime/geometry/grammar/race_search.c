#include "runtime/geometry/grammar/race_search.h"

#include "runtime/geometry/grammar/fight.h"

enum { DEEPEST_RACE = 4000, CONTACT = 2, LONGEST_PATIENCE = 8 };

/* Whether one side can force a win. A position that is met again counts as not won. That may be wrong while
 * it is still being searched, so the search is repeated, over the moves already made, until nothing changes.
 */
typedef struct {
    Tree *tree;
    int side;
    int32_t patience; /* what the side may still spend on moves that make no progress */
    bool has_changed, was_impatient;
} Question;

/* Guards that come this near can keep each other off a trajectory, or run each other out of moves. */
static bool have_guards_met(Tree *tree, const Node *node) {
    tree_show(tree, node);
    const Scene *scene = &tree->scene;
    for (const Piece *guard = scene->pieces; guard < scene->pieces + scene->count; guard++) {
        if (guard->side != node->mover || scene_is_runner(scene, guard))
            continue;
        for (const Piece *enemy = scene->pieces; enemy < scene->pieces + scene->count; enemy++)
            if (enemy->side != guard->side && !scene_is_runner(scene, enemy) &&
                chart_distances(scene->chart, guard, enemy->point, ENDING_ATTACK)[guard->point] <= CONTACT)
                return true;
    }
    return false;
}

static bool wins(Question *question, Node *node);

static void note_contest(Question *question, Node *node, bool is_contested) {
    question->has_changed |= is_contested && !node->is_contested;
    node->is_contested |= is_contested;
}

/* Returns whether the move gives its side the answer that it wants. */
static bool succeeds(Question *question, Node *node, Branch *branch) {
    Tree *tree = question->tree;
    const uint64_t size = tree->size;
    const int32_t cost = node->mover == question->side ? branch->cost : 0;
    question->was_impatient |= cost > question->patience;
    Node *child = cost > question->patience ? NULL : tree_enter(tree, node, branch);
    if (!child)
        return false;
    question->patience -= cost;
    const bool is_won = wins(question, child);
    question->patience += cost;
    tree_leave(tree, branch, size);
    note_contest(question, node, child->is_contested);
    return is_won == (node->mover == question->side);
}

/* Returns a move that succeeds, or NULL. If the guards decided the bad lines, the other moves to open stops
 * are brought in, since any may block or wait. A side with no move along a trajectory must make one of them.
 */
static Branch *find_move(Question *question, Node *node) {
    Branch *const end = node->branches + node->branch_count;
    bool has_moved = false;
    for (Branch *branch = node->branches; branch < end; branch++) {
        if (!branch->is_dormant && succeeds(question, node, branch))
            return branch;
        has_moved |= !branch->is_dormant;
    }
    for (Branch *branch = node->branches; branch < end && (node->is_contested || !has_moved); branch++) {
        if (!branch->is_dormant || (has_moved && branch->is_closed))
            continue;
        branch->is_dormant = false;
        branch->is_brought_in = has_moved;
        if (succeeds(question, node, branch))
            return branch;
        has_moved = true;
    }
    return NULL;
}

static uint32_t tallest_child(const Node *node, int side) {
    uint32_t height = 0;
    for (const Branch *branch = node->branches; branch < node->branches + node->branch_count; branch++)
        if (branch->child && branch->child->height[side] > height)
            height = branch->child->height[side];
    return height;
}

static bool expand(Question *question, Node *node) {
    Tree *tree = question->tree;
    const int side = question->side;
    if (!node->planner) {
        tree_list(tree, node, race_plan);
        node->is_contested = have_guards_met(tree, node);
    }
    const Branch *branch = find_move(question, node);
    if (tree_is_stopped(tree) || (branch != NULL) != (node->mover == side))
        return false;
    node->height[side] = 1 + (branch ? branch->child->height[side] : tallest_child(node, side));
    question->has_changed = true;
    return true;
}

static bool wins(Question *question, Node *node) {
    Tree *tree = question->tree;
    const int side = question->side;
    if (race_is_won(node, side))
        return true;
    if (node->visit[side] == tree->visit && node->patience >= question->patience)
        return false;
    node->visit[side] = tree->visit;
    node->patience = question->patience > LONGEST_PATIENCE ? INT32_MAX : question->patience;
    if (tree->path.count > DEEPEST_RACE) {
        tree->limit = 0;
        return false;
    }
    const bool needs_move = node == tree->root && !node->is_over;
    if (node->is_race && (needs_move || (node->may_win[side] && !node->must_win[side])))
        return expand(question, node);
    const bool is_won =
        node->is_race || node->is_over ? node->must_win[side] : fight_is_won(tree, node, side);
    node->height[side] = is_won && !tree_is_stopped(tree);
    return is_won;
}

bool race_search(Tree *tree, Node *node, int side) {
    Question question = {.tree = tree, .side = side};
    tree->is_racing = true;
    do {
        if (question.was_impatient)
            question.patience = question.patience < LONGEST_PATIENCE ? question.patience + 1 : INT32_MAX;
        question.has_changed = question.was_impatient = false;
        tree->visit++;
    } while (!wins(&question, node) && (question.has_changed || question.was_impatient) &&
             !tree_is_stopped(tree));
    tree->is_racing = false;
    return race_is_won(node, side);
}
