/* What the agents prove, against plain minimax; and what the Monte Carlo tree keeps. */
#include <criterion/criterion.h>

#include "runtime/engine/engine.h"
#include "runtime/game/state.h"
#include "runtime/search/agent.h"
#include "runtime/search/agents/tree.h"
#include "tests/unit/examples.h"

TestSuite(agent, .timeout = 120);

extern const AgentKind agent_mcts, agent_alphabeta;

static Walk open_walk(const char *name, const Setting *settings, size_t count) {
    const Program *program =
        compiled_game(&(CompileRequest){.path = name, .settings = settings, .setting_count = count});
    Error error = {0};
    Walk walk;
    cr_assert(walk_open(&walk, engine_open(program, ENGINE_INTERPRETER, NULL, &error), 1, &error));
    return walk;
}

static void close_game(const Game *game) {
    Program *program = (Program *)game->program;
    engine_close((Game *)game);
    program_free(program);
}

/* For the first side: 0 is a draw, and a win is worth 1 and its margin. */
static int64_t worth_of(Outcome outcome) {
    return outcome.result != RESULT_WIN ? 0 : (outcome.winner ? -1 : 1) * (1 + outcome.margin);
}

static int sign_of(int64_t value) {
    return (value > 0) - (value < 0);
}

static int64_t minimax(Line *line) {
    Referee *referee = line_referee(line);
    const Outcome outcome = referee_outcome(referee, line_state(line), DRAWS_APPLIED);
    if (outcome.result != RESULT_ONGOING)
        return worth_of(outcome);
    const int sign = state_mover(referee->program, line_state(line)) ? -1 : 1;
    MoveList moves = {0};
    referee_moves(referee, line_state(line), &moves);
    int64_t best = INT64_MIN;
    Error error;
    for (size_t i = 0; i < moves.count; i++) {
        if (!line_play(line, moves.moves[i], &error))
            cr_assert_fail("%s", error.message);
        const int64_t value = sign * minimax(line);
        best = value > best ? value : best;
        line_undo(line);
    }
    move_list_free(&moves);
    return sign * best;
}

static void check_choice(Agent *agent, Line *line, int64_t value, bool knows_margins) {
    Budget watch = {0};
    Choice choice = {0};
    Error error = {0};
    cr_assert(agent_choose(agent, line, &watch, &choice, &error), "%s", error.message);
    const bool is_forced = referee_count_moves(line_referee(line), line_state(line)) == 1;
    cr_assert(choice.is_proved || is_forced, "%s", text_string(&choice.reason));
    if (choice.is_proved)
        cr_assert_eq(sign_of(worth_of(choice.outcome)), sign_of(value));
    if (choice.outcome.margin)
        cr_assert_eq(worth_of(choice.outcome), value);
    cr_assert(line_play(line, choice.line.moves[0], &error));
    const int64_t kept = minimax(line);
    cr_assert(knows_margins ? kept == value : sign_of(kept) == sign_of(value));
    line_undo(line);
    choice_free(&choice);
}

/* The same two agents follow several random games, from move `first` on. */
static void check_proofs(const char *name, const Setting *settings, size_t count, size_t first) {
    enum { GAMES = 6 };
    Walk walk = open_walk(name, settings, count);
    const AgentSetup setup = {.game = walk.referee->game, .threads = 1, .nodes = 100000};
    Error error = {0};
    Agent *mcts = agent_open(&agent_mcts, &setup, &error);
    Agent *alphabeta = agent_open(&agent_alphabeta, &setup, &error);
    size_t checked = 0;
    for (int game = 0; game < GAMES; game++) {
        Move move = NO_MOVE;
        while ((move = referee_random_move(walk.referee, line_state(walk.line))) != NO_MOVE) {
            if (line_length(walk.line) >= first) {
                const int64_t value = minimax(walk.line);
                check_choice(mcts, walk.line, value, false);
                check_choice(alphabeta, walk.line, value, true);
                checked++;
            }
            cr_assert(line_play(walk.line, move, &error));
        }
        while (line_length(walk.line))
            line_undo(walk.line);
    }
    cr_assert_geq(checked, GAMES, "%s", name);
    agent_close(mcts);
    agent_close(alphabeta);
    walk_close(&walk);
    close_game(setup.game);
}

Test(agent, proofs_agree_with_minimax) {
    check_proofs("tic_tac_toe", NULL, 0, 2);
    check_proofs("connect_four", (const Setting[]){{"width", "4"}, {"height", "4"}}, 2, 7);
    check_proofs("reversi", (const Setting[]){{"size", "4"}}, 1, 3);
    check_proofs("kalah", (const Setting[]){{"houses", "3"}, {"seeds", "2"}}, 2, 2);
}

static void grow(Tree *tree, const Line *line, uint64_t playouts) {
    Budget budget = {.node_limit = playouts};
    Error error = {0};
    budget_start(&budget);
    cr_assert(tree_follow(tree, line, &error));
    tree_grow(tree, &budget);
}

Test(agent, a_tree_keeps_its_best_branch_within_its_memory) {
    enum { MEMORY = 40000, PLAYOUTS = 5000 };
    Walk walk = open_walk("connect_four", NULL, 0);
    const Game *game = walk.referee->game;
    Tree tree = {.exploration = -1, .memory = MEMORY};
    Error error = {0};
    cr_assert(walk_open(&tree.walk, game, 1, &error));
    grow(&tree, walk.line, PLAYOUTS);
    cr_assert_eq(tree.nodes[0].visits, PLAYOUTS);
    cr_assert_leq(2 * tree.capacity * sizeof(TreeNode), MEMORY);

    const TreeNode best = *tree_best(&tree.nodes[tree.nodes[0].first_child], tree.nodes[0].child_count);
    cr_assert(line_play(walk.line, best.move, &error));
    grow(&tree, walk.line, 1);
    cr_assert_eq(tree.nodes[0].visits, best.visits + 1);

    line_undo(walk.line);
    grow(&tree, walk.line, 1);
    cr_assert_eq(tree.nodes[0].visits, 1);
    tree_free(&tree);
    walk_close(&walk);
    close_game(game);
}
