#include "runtime/geometry/grammar/tree.h"

#include <stdlib.h>

#include "runtime/game/state.h"

enum { FIRST_BUCKET_COUNT = 256, MOST_AVOIDED = 200, CLOCK_STRIDE = 128 };

static void *allocate(Tree *tree, size_t count, size_t size) {
    return atlas_allocate(&tree->atlas, &tree->arena, count, size);
}

static Node **bucket_of(const Tree *tree, const State *state) {
    return &tree->buckets[state_hash(tree->program, state) & (tree->bucket_count - 1)];
}

static void insert(Tree *tree, Node *node) {
    Node **bucket = bucket_of(tree, node->state);
    node->next = *bucket;
    *bucket = node;
}

static bool grow(Tree *tree) {
    Node **const old = tree->buckets;
    const size_t old_count = tree->bucket_count;
    const size_t count = old_count ? 4 * old_count : FIRST_BUCKET_COUNT;
    Node **buckets = allocate(tree, count, sizeof(Node *));
    if (!buckets)
        return false;
    tree->buckets = buckets;
    tree->bucket_count = count;
    for (size_t index = 0; index < old_count; index++) {
        for (Node *node = old[index], *next = NULL; node; node = next) {
            next = node->next;
            insert(tree, node);
        }
    }
    return true;
}

Node *tree_find(const Tree *tree, const State *state) {
    Node *node = *bucket_of(tree, state);
    while (node && !state_equal(tree->program, node->state, state))
        node = node->next;
    return node;
}

void tree_show(Tree *tree, const Node *node) {
    if (tree->shown == node)
        return;
    tree->shown = node;
    scene_set(&tree->scene, node->state);
    if (race_is_on(&tree->scene))
        race_assess(&tree->race);
}

static void judge(Tree *tree, Node *node, Outcome outcome) {
    node->is_over = outcome.result != RESULT_ONGOING;
    if (!node->is_over) {
        tree_show(tree, node);
        node->is_race = race_is_on(&tree->scene);
    }
    const bool has_statuses = node->is_race && !state_is_mid_turn(tree->program, node->state);
    for (int side = 0; side < SIDE_COUNT; side++) {
        const bool has_won = outcome.result == RESULT_WIN && outcome.winner == side;
        node->must_win[side] = has_statuses ? tree->race.must_win[side] : has_won;
        node->may_win[side] = has_statuses ? tree->race.may_win[side] : has_won || !node->is_over;
    }
}

static Node *add_node(Tree *tree, const State *state, Outcome outcome) {
    Node *node = allocate(tree, 1, sizeof *node);
    State *copy = allocate(tree, 1, tree->program->state_size);
    if (!node || !copy || (tree->node_count == tree->bucket_count && !grow(tree)))
        return NULL;
    state_copy(tree->program, copy, state);
    *node = (Node){.state = copy,
                   .mover = state_mover(tree->program, state),
                   .lower = {-SCORE_WON, INT32_MAX},
                   .upper = {SCORE_WON, INT32_MAX},
                   .stop = {.move = NO_MOVE, .motives = {{PURPOSE_STOP, NOWHERE}}, .zone_count = 1}};
    insert(tree, node);
    tree->node_count++;
    judge(tree, node, outcome);
    return node;
}

/* Returns whether the geometry of an earlier tree serves this one. Reach may depend on the variables. */
static bool move_geometry(Tree *tree, Line *line, Budget *budget) {
    if (!tree->root)
        return false;
    const Sheet *sheet = tree->atlas.sheet;
    tree->atlas.referee = line_referee(line);
    tree->atlas.budget = budget;
    atlas_move_to(&tree->atlas, line_state(line));
    return tree->atlas.sheet == sheet;
}

/* A budget that has run out does not matter here, unless for memory: there must always be a move to give. */
static bool open_geometry(Tree *tree, Line *line, Budget *budget, Error *error) {
    tree_close(tree);
    *tree = (Tree){0};
    if (!atlas_open(&tree->atlas, line_referee(line), line_state(line), NULL, budget, error) &&
        (error->kind != ERROR_BUDGET || budget->stop == STOP_MEMORY || !tree->atlas.sheet))
        return false;
    return (chart_open(&tree->chart, &tree->atlas) && scene_open(&tree->scene, &tree->chart) &&
            race_open(&tree->race, &tree->scene)) ||
           budget_error(budget, error);
}

bool tree_open(Tree *tree, Line *line, Budget *budget, Error *error) {
    Referee *referee = line_referee(line);
    const State *state = line_state(line);
    if (!move_geometry(tree, line, budget) && !open_geometry(tree, line, budget, error))
        return false;
    arena_free(&tree->arena);
    *tree = (Tree){.line = line,
                   .referee = referee,
                   .program = referee->program,
                   .budget = budget,
                   .atlas = tree->atlas,
                   .chart = tree->chart,
                   .scene = tree->scene,
                   .race = tree->race,
                   .moves = tree->moves,
                   .path = {tree->path.moves, 0, tree->path.capacity},
                   .limit = UINT64_MAX};
    tree->made = allocate(tree, 1, tree->program->state_size);
    if (tree->made)
        tree->root = add_node(tree, state, referee_outcome(referee, state, DRAWS_SET_ASIDE));
    if (referee_has_fault(referee))
        return line_take_fault(line, error);
    return tree->root || budget_error(budget, error);
}

void tree_close(Tree *tree) {
    chart_close(&tree->chart);
    atlas_close(&tree->atlas);
    arena_free(&tree->arena);
    move_list_free(&tree->moves);
    move_list_free(&tree->path);
}

void tree_avoid_repetition(Tree *tree) {
    const size_t length = line_length(tree->line);
    for (size_t index = length > MOST_AVOIDED ? length - MOST_AVOIDED : 0; index < length; index++) {
        const State *state = line_state_before(tree->line, index);
        if (!tree_find(tree, state))
            add_node(tree, state, (Outcome){.result = RESULT_DRAW});
    }
}

static int compare_branches(const void *left_branch, const void *right_branch) {
    const Branch *left = left_branch;
    const Branch *right = right_branch;
    if (left->priority != right->priority)
        return left->priority > right->priority ? -1 : 1;
    return left->move < right->move ? -1 : left->move > right->move;
}

static bool add_branches(Tree *tree, Node *node) {
    tree->moves.count = 0;
    const size_t count = referee_moves(tree->referee, node->state, &tree->moves);
    tree->has_faulty_path = referee_has_fault(tree->referee);
    Branch *branches = allocate(tree, count, sizeof *branches);
    if (!branches || tree->has_faulty_path)
        return false;
    for (size_t index = 0; index < count; index++)
        branches[index].move = tree->moves.moves[index];
    node->branches = branches;
    node->branch_count = (uint32_t)count;
    return true;
}

void tree_list(Tree *tree, Node *node, Planner *plan) {
    if (node->planner == plan || (!node->planner && !add_branches(tree, node)))
        return;
    for (Branch *branch = node->branches; branch < node->branches + node->branch_count; branch++)
        *branch = (Branch){.move = branch->move, .child = branch->child, .is_first = branch->is_first};
    tree_show(tree, node);
    plan(tree, node->branches, node->branch_count);
    qsort(node->branches, node->branch_count, sizeof *node->branches, compare_branches);
    node->planner = plan;
}

static Node *make(Tree *tree, const Node *node, Branch *branch) {
    Referee *referee = tree->referee;
    state_copy(tree->program, tree->made, node->state);
    if (branch->move == NO_MOVE)
        referee_give_turn(referee, tree->made, !node->mover);
    const Outcome outcome = branch->move == NO_MOVE ? referee_outcome(referee, tree->made, DRAWS_SET_ASIDE)
                                                    : referee_play(referee, tree->made, branch->move);
    tree->has_faulty_path = referee_has_fault(referee);
    if (tree->has_faulty_path)
        return NULL;
    tree->size++;
    budget_spend(tree->budget, 1);
    Node *child = tree_find(tree, tree->made);
    branch->is_first = !child;
    return child ? child : add_node(tree, tree->made, outcome);
}

Node *tree_enter(Tree *tree, const Node *node, Branch *branch) {
    /* Going over old branches counts no nodes, so the budget would not look at the clock. */
    if (++tree->entries % CLOCK_STRIDE == 0 && budget_check(tree->budget) && tree->deadline > 0 &&
        budget_seconds(tree->budget) > tree->deadline)
        tree->limit = 0;
    if (tree_is_stopped(tree))
        return NULL;
    if (!move_list_reserve(&tree->path, 1)) {
        budget_halt(tree->budget, STOP_MEMORY);
        return NULL;
    }
    tree->path.moves[tree->path.count++] = branch->move;
    if (!branch->child)
        branch->child = make(tree, node, branch);
    if (!branch->child)
        tree_leave(tree, branch, tree->size);
    return branch->child;
}

void tree_leave(Tree *tree, Branch *branch, uint64_t earlier_size) {
    branch->work += (uint32_t)(tree->size - earlier_size);
    tree->path.count -= !tree->has_faulty_path;
}

void branch_serve(Branch *branch, Purpose purpose, Point point) {
    if (branch->zone_count < MOST_MOTIVES)
        branch->motives[branch->zone_count] = (Motive){purpose, point};
    branch->zone_count += branch->zone_count < UINT8_MAX;
}
