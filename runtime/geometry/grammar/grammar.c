#include "runtime/geometry/grammar/grammar.h"

#include <stdlib.h>

#include "runtime/game/state.h"
#include "runtime/geometry/grammar/fight.h"
#include "runtime/geometry/grammar/race_search.h"

enum {
    DEPTH_STEP = 2,
    DEEPEST = 200,
    GRAIN = WORTH_SCALE / 4, /* scores that are nearer are not told apart */
    IDLE_ROUNDS = 12,        /* so many deepenings without a new move mean that the zones have none left */
    SHALLOWEST_WIDENING = 16,
    SLOW_GROWTH = 16, /* a deepening that adds less than this part of the tree has used up the zones */
    LONGEST_LINE = 200,
    ADVISED_DEPTH = 64,
};

bool grammar_suits(const Program *program, Error *error) {
    if (program->turn_order != TURNS_ALTERNATE)
        return error_set(
            error, ERROR_INPUT,
            "the grammar of translations needs turns that move one piece; for concurrent turns use "
            "'best --agent lg'");
    for (uint32_t kind = 0; kind < program->kind_count; kind++)
        if (program->kinds[kind].has_reach)
            return true;
    return error_set(
        error, ERROR_INPUT,
        "no piece of this game has a moves, captures, reaches or strikes line, so it has no zones");
}

/* Returns how good a branch of a race is for its side: by its value, and then the quickest win, the first
 * move that holds, or the loss that took the most refuting. */
static int64_t race_merit(const Node *node, const Branch *branch) {
    const Node *child = branch->child;
    if (race_is_won(child, node->mover))
        return 2 * SCORE_SURE - child->height[node->mover];
    if (race_is_won(child, !node->mover))
        return branch->work - SCORE_SURE;
    return child->visit[!node->mover] || !child->may_win[!node->mover] ? SCORE_SURE : 0;
}

static const Branch *race_choice(const Node *node) {
    const Branch *best = NULL;
    for (const Branch *branch = node->branches; branch < node->branches + node->branch_count; branch++)
        if (branch->child && (!best || race_merit(node, branch) > race_merit(node, best)))
            best = branch;
    return best;
}

static Value race_value(Tree *tree, Node *node, int side) {
    if (node->may_win[side] && race_search(tree, node, side))
        return VALUE_WIN;
    return race_search(tree, node, !side) ? VALUE_LOSS : VALUE_DRAW;
}

static bool estimate_race(Tree *tree, Estimate *estimate) {
    const Value value = race_value(tree, tree->root, tree->root->mover);
    if (tree_is_stopped(tree))
        return false;
    *estimate = (Estimate){.value = value, .best = race_choice(tree->root), .is_race = true};
    return true;
}

/* Closes in on the score by questions that are answered yes or no, from the last depth's. */
static void deepen(Tree *tree, Estimate *estimate, int32_t depth) {
    int64_t lower = -SCORE_WON;
    int64_t upper = SCORE_WON;
    int64_t score = estimate->score;
    while (upper - lower > GRAIN && lower < SCORE_SURE / 2 && upper > -SCORE_SURE / 2) {
        const int64_t target = score == lower ? score + GRAIN : score == upper ? score - GRAIN : score;
        score = fight_search(tree, tree->root, target, depth);
        if (tree_is_stopped(tree))
            return;
        if (score >= target) {
            lower = score;
            estimate->best = tree->root->best;
        } else {
            upper = score;
        }
    }
    estimate->score = lower > -SCORE_WON ? lower : upper;
    estimate->depth = depth;
}

/* A lead of two of the cheapest pieces is taken to win. */
static Value fight_value(const Tree *tree, int64_t score) {
    const int64_t lead = 2 * tree->scene.least_worth;
    if (score == 0 || llabs(score) < lead)
        return VALUE_UNKNOWN;
    return score > 0 ? VALUE_WIN : VALUE_LOSS;
}

static void estimate_fight(Tree *tree, Estimate *estimate) {
    Node *root = tree->root;
    tree_list(tree, root, fight_plan);
    tree_show(tree, root);
    *estimate =
        (Estimate){.value = VALUE_UNKNOWN, .best = root->branches, .score = fight_appraise(&tree->scene)};
    if (llabs(estimate->score) > SCORE_SURE / 2)
        estimate->score = 0;
    int idle_rounds = 0;
    for (int32_t depth = DEPTH_STEP; depth <= DEEPEST && idle_rounds < IDLE_ROUNDS; depth += DEPTH_STEP) {
        const uint64_t size = tree->size;
        deepen(tree, estimate, depth);
        if (tree_is_stopped(tree) || llabs(estimate->score) > SCORE_SURE / 2)
            break;
        idle_rounds = tree->size == size ? idle_rounds + 1 : 0;
        tree->is_wide |= depth >= SHALLOWEST_WIDENING && tree->size - size <= size / SLOW_GROWTH;
    }
    if (estimate->depth)
        estimate->value = fight_value(tree, estimate->score);
}

static bool take_fault(Tree *tree, Error *error) {
    size_t count = 0;
    while (count < tree->path.count && tree->path.moves[count] != NO_MOVE)
        count++;
    if (count < tree->path.count)
        return referee_take_fault(tree->referee, error);
    return line_take_fault_after(tree->line, tree->path.moves, count, error);
}

bool grammar_search(Tree *tree, double share, Estimate *estimate, Error *error) {
    const Budget *budget = tree->budget;
    const Node *root = tree->root;
    if (root->is_over) {
        const Value value = root->must_win[root->mover]    ? VALUE_WIN
                            : root->must_win[!root->mover] ? VALUE_LOSS
                                                           : VALUE_DRAW;
        *estimate = (Estimate){.value = value, .is_race = true};
        return true;
    }
    const uint64_t usual = budget->time_limit > 0 && share == 1 ? UINT64_MAX : GRAMMAR_USUAL_NODES;
    uint64_t limit = budget->node_limit ? (uint64_t)((double)budget->node_limit * share) : usual;
    limit = share < 1 && limit > usual ? usual : limit;
    /* A race that does not end in time leaves a part of the budget for judging it as a fight. */
    tree->limit = limit - limit / 4;
    tree->deadline = budget->time_limit * share * 3 / 4;
    const bool is_done = root->is_race && estimate_race(tree, estimate);
    tree->limit = limit;
    tree->deadline = budget->time_limit * share;
    if (!is_done)
        estimate_fight(tree, estimate);
    if (referee_has_fault(tree->referee))
        return take_fault(tree, error);
    return estimate->best || budget_error(budget, error);
}

Value grammar_rate(Tree *tree, const Estimate *estimate, Branch *branch) {
    if (branch == estimate->best || !estimate->is_race)
        return branch == estimate->best ? estimate->value : VALUE_UNKNOWN;
    const uint64_t size = tree->size;
    const int side = tree->root->mover;
    Node *child = tree_enter(tree, tree->root, branch);
    if (!child)
        return VALUE_UNKNOWN;
    const bool is_won = estimate->value == VALUE_WIN && race_search(tree, child, side);
    const Value value = is_won ? VALUE_WIN : race_search(tree, child, !side) ? VALUE_LOSS : VALUE_DRAW;
    tree_leave(tree, branch, size);
    if (tree_is_stopped(tree))
        return VALUE_UNKNOWN;
    return value > estimate->value ? estimate->value : value;
}

/* In a draw, the side that is trying to win plays what took the most refuting. */
static const Branch *hardest_try(const Node *node) {
    const Branch *best = NULL;
    for (const Branch *branch = node->branches; branch < node->branches + node->branch_count; branch++)
        if (branch->child && !race_is_won(branch->child, !node->mover) &&
            (!best || branch->work > best->work))
            best = branch;
    return best;
}

static const Branch *expected_branch(const Tree *tree, const Estimate *estimate, const Node *node) {
    if (!estimate->is_race || !node->is_race)
        return node->best;
    return estimate->value == VALUE_DRAW && node->mover != tree->root->mover ? hardest_try(node)
                                                                             : race_choice(node);
}

bool grammar_line(const Tree *tree, const Estimate *estimate, MoveList *line) {
    const Node *seen[LONGEST_LINE] = {tree->root};
    const Branch *branch = estimate->best;
    for (size_t count = 1; branch && branch->move != NO_MOVE && count < LONGEST_LINE; count++) {
        if (!move_list_reserve(line, 1))
            return false;
        line->moves[line->count++] = branch->move;
        for (size_t index = 0; index < count; index++)
            if (!branch->child || seen[index] == branch->child)
                return true;
        seen[count] = branch->child;
        branch = expected_branch(tree, estimate, branch->child);
    }
    return true;
}

static void rank(void *context, const State *state, uint32_t depth, const Move *moves, size_t count,
                 int32_t *priorities) {
    Tree *tree = context;
    const Node *node = tree_find(tree, state);
    Branch *branches = depth <= ADVISED_DEPTH ? calloc(count + 1, sizeof *branches) : NULL;
    if (!branches)
        return;
    for (size_t index = 0; index < count; index++)
        branches[index].move = moves[index];
    tree_show(tree, &(Node){.state = (State *)state});
    tree->shown = NULL;
    (race_is_on(&tree->scene) ? race_plan : fight_plan)(tree, branches, count);
    const Branch *best = !node ? NULL : node->is_race && !node->best ? race_choice(node) : node->best;
    for (size_t index = 0; index < count; index++)
        priorities[index] = best && best->move == moves[index] ? INT32_MAX : branches[index].priority;
    free(branches);
}

MoveAdvice grammar_advice(Tree *tree) {
    tree->shown = NULL;
    return (MoveAdvice){rank, tree};
}
