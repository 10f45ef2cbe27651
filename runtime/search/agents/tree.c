#include "runtime/search/agents/tree.h"

#include <math.h>
#include <stdlib.h>

#include "runtime/game/state.h"

enum {
    FIRST_CAPACITY = 1024,
    MOST_NODES = 1 << 24, /* pruning a larger tree would overrun a budget noticeably */
    MOST_VISITS = INT32_MAX,
    DEEPEST = 4096,
    CHILDREN_A_VISIT = 16, /* a leaf with many moves waits longer for its children */
};

static const double EXPLORATION = 0.18, EXPLORATION_WITH_ECHOES = 0.025;

/* At this many visits a move's own results count as much as a great many echoes. */
static const float ECHO_PARITY = 500;

/* Half of the memory is left for the copy that pruning or growing makes. */
static size_t node_limit(const Tree *tree) {
    const size_t limit = tree->memory ? tree->memory / 2 / sizeof(TreeNode) : MOST_NODES;
    return limit < MOST_NODES ? limit : MOST_NODES;
}

static size_t count_kept(const Tree *tree, uint32_t root, uint32_t least_visits) {
    size_t count = 1;
    for (size_t i = root; i < tree->count; i++)
        if (i == root || tree->nodes[i].visits >= least_visits)
            count += tree->nodes[i].child_count;
    return count;
}

/* Keeps the branch at `root`, without the children of nodes that have too few visits. */
static bool keep_branch(Tree *tree, uint32_t root, uint32_t least_visits) {
    TreeNode *kept = malloc(tree->capacity * sizeof *kept);
    if (!kept)
        return false;
    kept[0] = tree->nodes[root];
    size_t count = 1;
    for (size_t i = 0; i < count; i++) {
        TreeNode *node = &kept[i];
        if (i && node->visits < least_visits)
            node->child_count = 0;
        memcpy(kept + count, tree->nodes + node->first_child, node->child_count * sizeof *kept);
        node->first_child = node->child_count ? (uint32_t)count : 0;
        count += node->child_count;
    }
    free(tree->nodes);
    tree->nodes = kept;
    tree->count = count;
    return true;
}

static bool prune(Tree *tree) {
    uint32_t least_visits = 2;
    while (least_visits <= tree->nodes[0].visits && count_kept(tree, 0, least_visits) > tree->count / 2)
        least_visits *= 2;
    return keep_branch(tree, 0, least_visits);
}

static bool make_room(Tree *tree, size_t more) {
    if (tree->count + more <= tree->capacity)
        return true;
    const size_t wanted = 2 * (tree->count + more) + FIRST_CAPACITY;
    const size_t capacity = wanted < node_limit(tree) ? wanted : node_limit(tree);
    TreeNode *nodes = tree->count + more <= capacity ? realloc(tree->nodes, capacity * sizeof *nodes) : NULL;
    if (!nodes)
        return false;
    tree->nodes = nodes;
    tree->capacity = capacity;
    return true;
}

/* Returns whether the tree holds the end of the line, and where. */
static bool find_node(const Tree *tree, const Line *line, uint32_t *index) {
    if (!tree->count || !walk_is_behind(&tree->walk, line, line_length(line)))
        return false;
    for (size_t i = line_length(tree->walk.line); i < line_length(line); i++) {
        const TreeNode *node = &tree->nodes[*index];
        const uint32_t end = node->first_child + node->child_count;
        *index = node->first_child;
        while (*index < end && tree->nodes[*index].move != line_move(line, i))
            ++*index;
        if (*index == end)
            return false;
    }
    return tree->nodes[*index].child_count > 0;
}

bool tree_follow(Tree *tree, const Line *line, Error *error) {
    uint32_t root = 0;
    if (!find_node(tree, line, &root) || (root && !keep_branch(tree, root, 0))) {
        tree->count = 0;
        if (!make_room(tree, 1))
            return error_out_of_memory(error);
        tree->nodes[tree->count++] = (TreeNode){.move = NO_MOVE};
    }
    if (!walk_follow(&tree->walk, line, line_length(line), error))
        return false;
    if (!tree->trail) {
        tree->trail = malloc(DEEPEST * sizeof *tree->trail);
        tree->owners = calloc((size_t)(SIDE_COUNT + 1) * tree->walk.program->board.words, sizeof(Word));
        tree->placing = tree->may_echo ? placing_find(&tree->walk) : (Placing){0};
    }
    return (tree->trail && tree->owners) || error_out_of_memory(error);
}

static bool is_won(const TreeNode *node) {
    return node->verdict == VERDICT_WIN + node->side;
}

static bool is_lost(const TreeNode *node) {
    return node->verdict == VERDICT_WIN + !node->side;
}

/* Gives the node the verdict that its children force, if they do. Returns whether it has one. */
static bool prove(Tree *tree, TreeNode *node) {
    const TreeNode *children = &tree->nodes[node->first_child];
    const TreeNode *best = tree_best(children, node->child_count);
    for (uint32_t i = 0; i < node->child_count && !is_won(best); i++)
        if (children[i].verdict == VERDICT_ONGOING)
            return false;
    node->verdict = best->verdict;
    node->distance = best->distance + (best->distance < UINT16_MAX);
    return true;
}

/* Gives the node at the walk's state its children, each judged, unless memory or the budget runs out. */
static bool expand(Tree *tree, uint32_t index, Budget *budget) {
    Walk *walk = &tree->walk;
    tree->moves.count = 0;
    size_t count = referee_moves(walk->referee, walk->state, &tree->moves);
    if (!count || !make_room(tree, count))
        return false;
    TreeNode *children = &tree->nodes[tree->count];
    const uint8_t side = (uint8_t)state_mover(walk->program, walk->state);
    for (size_t i = 0; i < count; i++) {
        const Outcome outcome = walk_try(walk, tree->moves.moves[i]);
        const int verdict = outcome.result == RESULT_WIN    ? VERDICT_WIN + outcome.winner
                            : outcome.result == RESULT_DRAW ? VERDICT_DRAW
                                                            : VERDICT_ONGOING;
        children[i] = (TreeNode){.move = tree->moves.moves[i], .side = side, .verdict = (uint8_t)verdict};
        if (is_won(&children[i])) {
            children[0] = children[i];
            count = 1;
        } else if ((i + 1) % walk->stretch == 0 && !budget_check(budget)) {
            return false;
        }
    }
    tree->nodes[index].first_child = (uint32_t)tree->count;
    tree->nodes[index].child_count = (uint32_t)count;
    tree->count += count;
    return true;
}

/* Each move starts with one drawn game to its name, so that a wide node need not try them all. */
static float promise_of(const TreeNode *node, float exploration) {
    if (node->verdict != VERDICT_ONGOING)
        return -1;
    const float visits = (float)node->visits;
    const float share = 1 / (visits + 1);
    float mean = ((float)node->score + 0.5F) * share;
    if (node->echo_visits > 0) {
        const float weight = 1 / (node->echo_visits + 1 + visits + node->echo_visits * visits / ECHO_PARITY);
        mean += (node->echo_score - mean * node->echo_visits) * weight;
    }
    return mean + exploration * sqrtf(share);
}

/* Exploration grows with the fourth root of the visits. The usual logarithm assumes that a move's worth
 * stays put, and so is slow to come back to a move whose first results misled. Returns an unproved child,
 * and whether a proved draw promises more. */
static uint32_t select_child(Tree *tree, const TreeNode *node, bool *prefers_draw) {
    const double usual = tree->placing.point ? EXPLORATION_WITH_ECHOES : EXPLORATION;
    const float exploration =
        (float)(tree->exploration < 0 ? usual : tree->exploration) * sqrtf(sqrtf((float)node->visits + 1));
    const TreeNode *children = &tree->nodes[node->first_child];
    uint32_t next = random_below(&tree->walk.referee->machine.random, node->child_count); /* breaks ties */
    uint32_t best = next;
    float most = -INFINITY;
    bool can_draw = false;
    for (uint32_t i = 0; i < node->child_count; i++) {
        const float promise = promise_of(&children[next], exploration);
        if (promise > most) {
            most = promise;
            best = next;
        }
        can_draw |= children[next].verdict == VERDICT_DRAW;
        next = next + 1 < node->child_count ? next + 1 : 0;
    }
    *prefers_draw = can_draw && most < 0.5F;
    return node->first_child + best;
}

/* Walks down to a leaf or a proved node, and returns the length of the trail. */
static size_t descend(Tree *tree, Budget *budget) {
    size_t length = 0;
    uint32_t index = 0;
    uint32_t wait = 0;
    tree->drawn_length = 0;
    for (;;) {
        tree->trail[length++] = index;
        const TreeNode *node = &tree->nodes[index];
        if (node->verdict != VERDICT_ONGOING || length == DEEPEST)
            return length;
        if (!node->child_count &&
            (node->visits < wait || !expand(tree, index, budget) || prove(tree, &tree->nodes[index])))
            return length;
        node = &tree->nodes[index];
        wait = 1 + node->child_count / CHILDREN_A_VISIT;
        bool prefers_draw = false;
        index = select_child(tree, node, &prefers_draw);
        if (prefers_draw)
            tree->drawn_length = length;
        walk_step(&tree->walk, tree->nodes[index].move);
    }
}

static void echo(Tree *tree, const TreeNode *node, const double rewards[SIDE_COUNT]) {
    const uint32_t words = tree->walk.program->board.words;
    TreeNode *children = &tree->nodes[node->first_child];
    for (uint32_t i = 0; i < node->child_count; i++) {
        TreeNode *child = &children[i];
        const Word *owned = tree->owners + (size_t)child->side * words;
        const float weight = set_has(owned, placing_point(&tree->placing, child->move), words);
        child->echo_visits += weight;
        child->echo_score += weight * (float)rewards[child->side];
    }
}

static void back_up(Tree *tree, size_t length, Outcome outcome) {
    const double reward = walk_reward(&tree->walk, outcome, 0);
    double rewards[SIDE_COUNT] = {reward, 1 - reward};
    if (tree->placing.point)
        placing_owners(tree->walk.program, tree->walk.state, tree->owners);
    bool is_proving = tree->nodes[tree->trail[length - 1]].verdict != VERDICT_ONGOING;
    for (size_t depth = length; depth--;) {
        TreeNode *node = &tree->nodes[tree->trail[depth]];
        if (depth < tree->drawn_length)
            rewards[0] = rewards[1] = 0.5;
        node->visits++;
        node->score += rewards[node->side];
        if (tree->placing.point)
            echo(tree, node, rewards);
        if (is_proving && depth + 1 < length)
            is_proving = prove(tree, node);
    }
}

static void simulate(Tree *tree, Budget *budget) {
    walk_return(&tree->walk);
    const size_t length = descend(tree, budget);
    const int verdict = tree->nodes[tree->trail[length - 1]].verdict;
    const Outcome outcome = verdict == VERDICT_ONGOING ? walk_play_out(&tree->walk, budget)
                            : verdict == VERDICT_DRAW  ? (Outcome){.result = RESULT_DRAW}
                                                       : (Outcome){RESULT_WIN, verdict - VERDICT_WIN, 0};
    if (outcome.result != RESULT_ONGOING)
        back_up(tree, length, outcome);
}

void tree_grow(Tree *tree, Budget *budget) {
    const size_t crowded = node_limit(tree) - node_limit(tree) / 8;
    while (!referee_has_fault(tree->walk.referee)) {
        const TreeNode *root = tree->nodes;
        if (root->verdict != VERDICT_ONGOING || root->child_count == 1 || root->visits == MOST_VISITS)
            return;
        if (tree->count > crowded && root->child_count < crowded / 2 && !prune(tree))
            return;
        simulate(tree, budget);
        if (!budget_spend(budget, 1) || budget->nodes == budget->node_limit || !tree->nodes[0].child_count)
            return;
    }
}

/* Wins come first, the quickest before the others, and losses last, the slowest before the others. */
static bool is_better(const TreeNode *node, const TreeNode *other) {
    const int rank = is_won(node) - is_lost(node);
    const int other_rank = is_won(other) - is_lost(other);
    if (rank != other_rank)
        return rank > other_rank;
    if (rank && node->distance != other->distance)
        return (node->distance < other->distance) == (rank > 0);
    return node->visits != other->visits ? node->visits > other->visits : node->score > other->score;
}

const TreeNode *tree_best(const TreeNode *children, size_t count) {
    const TreeNode *best = NULL;
    const TreeNode *drawn = NULL;
    for (const TreeNode *child = children; child < children + count; child++) {
        const TreeNode **rival = child->verdict == VERDICT_DRAW ? &drawn : &best;
        if (!*rival || is_better(child, *rival))
            *rival = child;
    }
    if (!best || !drawn)
        return best ? best : drawn;
    return is_won(best) || (!is_lost(best) && 2 * best->score > best->visits) ? best : drawn;
}

void tree_free(Tree *tree) {
    walk_close(&tree->walk);
    move_list_free(&tree->moves);
    free(tree->nodes);
    free(tree->trail);
    free(tree->owners);
}
