/* The Monte Carlo agent. Each thread grows a tree of its own, and their counts are added at the root. */
#include <inttypes.h>
#include <stdlib.h>

#include "runtime/base/threads.h"
#include "runtime/search/agents/bandits.h"
#include "runtime/search/agents/tree.h"

enum { LEAST_VISITS_SHOWN = 8 };

typedef struct {
    Tree tree;
    bool has_failed;
    Error error;
} Grower;

typedef struct {
    Grower *growers;
    uint32_t count;
    Bandits *bandits; /* instead, where both sides move at once */
    const Line *line;
} MonteCarlo;

static void close_agent(void *self) {
    MonteCarlo *agent = self;
    for (uint32_t i = 0; i < agent->count; i++)
        tree_free(&agent->growers[i].tree);
    bandits_free(agent->bandits);
    free(agent->growers);
    free(agent);
}

static bool plant(MonteCarlo *agent, const AgentSetup *setup, Error *error) {
    double exploration = -1;
    double echoes = 1;
    if (!agent_read_setting(setup, "exploration", 0, 100, &exploration, error) ||
        !agent_read_setting(setup, "rave", 0, 1, &echoes, error))
        return false;
    if (setup->game->program->turn_order == TURNS_TOGETHER) {
        agent->bandits = bandits_new(setup, exploration, error);
        return agent->bandits != NULL;
    }
    agent->growers = calloc(setup->threads, sizeof *agent->growers);
    if (!agent->growers)
        return error_out_of_memory(error);
    while (agent->count < setup->threads) {
        Tree *tree = &agent->growers[agent->count++].tree;
        *tree = (Tree){
            .exploration = exploration,
            .may_echo = echoes > 0,
            .memory = setup->memory / setup->threads,
        };
        if (!walk_open(&tree->walk, setup->game, random_from_seed(setup->seed) + agent->count, error))
            return false;
    }
    return true;
}

static void *open_agent(const AgentSetup *setup, Error *error) {
    MonteCarlo *agent = calloc(1, sizeof *agent);
    if (!agent) {
        error_out_of_memory(error);
        return NULL;
    }
    if (plant(agent, setup, error))
        return agent;
    close_agent(agent);
    return NULL;
}

static void grow(void *context, const Worker *worker) {
    const MonteCarlo *agent = context;
    Grower *grower = &agent->growers[worker->index];
    Tree *tree = &grower->tree;
    grower->has_failed = !tree_follow(tree, agent->line, &grower->error);
    if (!grower->has_failed)
        tree_grow(tree, worker->budget);
    if (referee_has_fault(tree->walk.referee))
        grower->has_failed = !walk_take_fault(&tree->walk, &grower->error);
    if (grower->has_failed || tree->nodes[0].verdict != VERDICT_ONGOING)
        threads_dismiss(worker);
}

/* A thread that could not be started leaves its tree at an earlier position. */
static const Tree *present_tree(const MonteCarlo *agent, uint32_t index) {
    const Tree *tree = &agent->growers[index].tree;
    const size_t length = line_length(agent->line);
    const bool is_present = tree->count && line_length(tree->walk.line) == length &&
                            walk_is_behind(&tree->walk, agent->line, length);
    return is_present && tree->nodes[0].child_count ? tree : NULL;
}

/* Returns a tree that has proved the position, or else any that has looked at it, or NULL. */
static const Tree *leading_tree(const MonteCarlo *agent) {
    const Tree *leader = NULL;
    for (uint32_t i = 0; i < agent->count; i++) {
        const Tree *tree = present_tree(agent, i);
        if (tree && (!leader || tree->nodes[0].verdict != VERDICT_ONGOING))
            leader = tree;
    }
    return leader;
}

static void add_children(TreeNode *sums, const Tree *tree) {
    for (uint32_t i = 0; i < tree->nodes[0].child_count; i++) {
        const TreeNode *child = &tree->nodes[tree->nodes[0].first_child + i];
        if (child->visits <= UINT32_MAX - sums[i].visits) {
            sums[i].visits += child->visits;
            sums[i].score += child->score;
        }
        if (child->verdict != VERDICT_ONGOING) {
            sums[i].verdict = child->verdict;
            sums[i].distance = child->distance;
        }
    }
}

static bool add_line(const Tree *tree, const TreeNode *node, Choice *choice) {
    bool is_done = choice_add(choice, node->move);
    while (is_done && node->child_count &&
           (node->verdict != VERDICT_ONGOING || node->visits >= LEAST_VISITS_SHOWN)) {
        node = tree_best(&tree->nodes[node->first_child], node->child_count);
        is_done = choice_add(choice, node->move);
    }
    return is_done;
}

static void give_reason(const TreeNode *root, const TreeNode *best, Choice *choice) {
    Text *reason = &choice->reason;
    choice->is_proved = root->verdict != VERDICT_ONGOING;
    if (root->verdict == VERDICT_DRAW) {
        choice->outcome = (Outcome){.result = RESULT_DRAW};
        text_add(reason, "proved to draw, and no move does better");
    } else if (choice->is_proved) {
        choice->outcome = (Outcome){RESULT_WIN, root->verdict - VERDICT_WIN, 0};
        choice->length = root->distance;
        text_format(reason, "%s within %d move%s",
                    choice->outcome.winner == best->side ? "proved to win" : "every move is proved to lose",
                    root->distance, root->distance == 1 ? "" : "s");
    } else if (root->child_count == 1) {
        text_add(reason, "the only move");
    } else if (best->verdict == VERDICT_DRAW) {
        text_add(reason, "it holds a draw, and nothing better was found");
    } else if (!best->visits) {
        text_add(reason, "a guess: no playout of it was finished");
    } else {
        choice->share = best->score / best->visits;
        text_format(reason, "an estimate: it scored %.0f%% in %" PRIu32 " playouts",
                    100 * best->score / best->visits, best->visits);
    }
}

static bool decide(const MonteCarlo *agent, const Tree *leader, Choice *choice) {
    const TreeNode *root = leader->nodes;
    const TreeNode *children = &leader->nodes[root->first_child];
    TreeNode *sums = malloc(root->child_count * sizeof *sums);
    if (!sums)
        return false;
    memcpy(sums, children, root->child_count * sizeof *sums);
    for (uint32_t i = 0; i < agent->count && root->verdict == VERDICT_ONGOING; i++) {
        const Tree *tree = present_tree(agent, i);
        if (tree && tree != leader && tree->nodes[0].child_count == root->child_count)
            add_children(sums, tree);
    }
    const TreeNode *best = tree_best(sums, root->child_count);
    give_reason(root, best, choice);
    const bool is_done = add_line(leader, &children[best - sums], choice);
    free(sums);
    return is_done;
}

static bool choose(void *self, Line *line, Budget *budget, Choice *choice, Error *error) {
    MonteCarlo *agent = self;
    budget->activity = "playing out";
    if (agent->bandits)
        return bandits_choose(agent->bandits, line, budget, choice, error);
    agent->line = line;
    threads_run(agent->count, budget, grow, agent);
    for (uint32_t i = 0; i < agent->count; i++) {
        if (agent->growers[i].has_failed) {
            *error = agent->growers[i].error;
            return false;
        }
    }
    const Tree *leader = leading_tree(agent);
    if (leader)
        return decide(agent, leader, choice) || error_out_of_memory(error);
    text_add(&choice->reason, "the budget was too small to look at every move, so one was ");
    return agent_random.choose(NULL, line, budget, choice, error);
}

const AgentKind agent_mcts = {
    .name = "mcts",
    .reads_threats = true,
    .settings = (const char *const[]){"exploration", "rave", NULL},
    .open = open_agent,
    .close = close_agent,
    .choose = choose,
};
