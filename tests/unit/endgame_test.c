/* Endgame tables on unlike games. In every reachable state they must agree with plain retrograde analysis,
 * and with the best of the state's own moves, which alone proves them right. */
#include <criterion/criterion.h>
#include <stdlib.h>

#include "runtime/engine/engine.h"
#include "runtime/game/position.h"
#include "runtime/game/state.h"
#include "runtime/search/endgame.h"
#include "runtime/search/graph/shards.h"
#include "runtime/search/tables/ratings.h"
#include "tests/unit/examples.h"

TestSuite(endgame, .timeout = 300);

/* `passed` is fleeting, and `spare` is a lasting set that only shrinks, like the rights to castle. */
static const char PAWNS[] = "game \"Pawns\"\n import grid\n board lattice(3, 5)\n sides white, black\n"
                            "var passed: set = {}\n var spare: set = {a1, c5}\n"
                            "piece king \"K\" { reaches orthogonal }\n"
                            "piece pawn \"P\" {\n moves forward\n captures forward_diagonal\n"
                            " moves my_rank(1) -> forward -> empty -> forward do { passed = forward(from) }\n"
                            " moves forward_diagonal -> passed do { remove backward(to) }\n"
                            " on last_rank becomes king }\n"
                            "move wait(p in spare & my_rank(1)) { spare -= p }\n"
                            "each move { passed = {} }\n"
                            "start { put my.pawn on by_side({a1, c1}, {b3}) }\n"
                            "target loss when stuck\n";

/* A captured piece comes back, so the materials lead to each other in a circle. */
static const char DROPS[] =
    "game \"Drops\"\n import grid\n board square(3)\n sides white, black\n"
    "var hand: [side] 0..2\n"
    "piece king \"K\" { reaches adjacent }\n piece guard \"G\" { reaches orthogonal }\n"
    "move drop(p in empty) { require hand[me] > 0; hand[me] -= 1; put my.guard on p }\n"
    "after move { if victim == guard { hand[me] += 1 } }\n"
    "start { put my.king on by_side(a1, c3); put my.guard on by_side({b1}, {}) }\n"
    "target loss when not my.king\n target draw when stuck\n";

/* `last` is empty at the start, but is never so again. */
static const char NO_RETURN[] =
    "game \"No return\"\n import grid\n board lattice(3, 2)\n sides white, black\n"
    "var last: point\n"
    "piece man { reaches orthogonal -> (points - last) do { last = from } }\n"
    "start { put my.man on by_side(a1, c2) }\n target loss when stuck\n";

/* Only a rare move takes the bishop off the colour that its reach keeps it to. */
static const char STRAY[] =
    "game \"Stray\"\n import grid\n board square(6)\n sides white, black\n"
    "piece bishop { reaches diagonal }\n"
    "move slip { require my.bishop & f6 and their.bishop & a5 and count(pieces) == 2\n"
    " shift f6 to f5 }\n"
    "start { put my.bishop on by_side({a1, c1}, {e5, a5}) }\n target loss when stuck\n";

static const char UNITS[] = "game \"Units\"\n import grid\n board square(3) { shared }\n sides hunter, prey\n"
                            "turns alternate together\n piece plane units 2 { compulsory moves orthogonal }\n"
                            "start { put my.plane on by_side({a1, b1}, {c3}) }\n"
                            "resolve { remove prey.plane from hunter.plane }\n"
                            "target win for hunter when not prey.plane\n target draw when stuck\n";

/* Only the last of a side's units scores, so they are not alike. */
static const char RANKED[] =
    "game \"Ranked\"\n import grid\n board lattice(2, 3) { shared }\n sides white, black\n"
    "piece plane units 2 { moves orthogonal }\n"
    "fn leader(s) { var p = nowhere; for u in units(s.plane) { p = at(u) }; return p }\n"
    "start { put my.plane on my_rank(1) }\n"
    "target win when leader(me) in last_rank\n";

/* The distances need two bytes. */
static const char CORRIDOR[] =
    "game \"Corridor\"\n import grid\n board lattice(1, 150)\n sides white, black\n"
    "piece pawn { moves forward }\n"
    "start { put my.pawn on my_rank(1) }\n target loss when stuck\n";

/* Nothing ends the game if both men are stuck, which is a fault; from the start that cannot happen. */
static const char CARELESS[] = "game \"Careless\"\n import grid\n board lattice(2, 4)\n sides white, black\n"
                               "piece man { moves forward }\n"
                               "start { put my.man on by_side(a1, b4) }\n"
                               "target win for white when my.man & last_rank\n";

typedef struct {
    Program *program;
    Game *game;
    Referee *referee;
    Line *line;
    Budget budget;
    Endgame *endgame;
    Error error;
} Trial;

static void open_trial(Trial *trial, CompileRequest request, const char *position) {
    *trial = (Trial){.program = compiled_game(&request)};
    trial->game = engine_open(trial->program, ENGINE_INTERPRETER, NULL, &trial->error);
    trial->referee = referee_new(trial->game, 0);
    trial->line = line_new(trial->referee, &trial->error);
    State *state = state_new(trial->program, 1);
    cr_assert(!position || (position_read(trial->referee, position, state, &trial->error) &&
                            line_restart(trial->line, state, 0, &trial->error)),
              "%s", trial->error.message);
    free(state);
    budget_start(&trial->budget);
    trial->endgame = endgame_new(trial->game, &trial->budget, 3);
}

static void close_trial(Trial *trial) {
    endgame_free(trial->endgame);
    cr_assert_eq(trial->budget.memory, 0);
    line_free(trial->line);
    referee_free(trial->referee);
    engine_close(trial->game);
    program_free(trial->program);
}

/* Returns a value as one number for `side`: 0 for a draw, and greater for a quicker win or a slower loss. */
static int64_t score(bool is_won, int winner, int64_t turns, int side) {
    return !is_won ? 0 : winner == side ? INT32_MAX - turns : turns - INT32_MAX;
}

static int64_t look_up(Trial *trial, const State *state, int side, int64_t earlier_turns) {
    EndgameValue value;
    if (!endgame_solve(trial->endgame, state, &value, &trial->error))
        cr_assert_fail("%s: %s", trial->program->title, trial->error.message);
    return score(value.result == RESULT_WIN, value.winner, value.turns + earlier_turns, side);
}

static int64_t best_of_moves(Trial *trial, const State *state, State *next, int side) {
    MoveList moves = {0};
    const Outcome outcome = referee_outcome(trial->referee, state, DRAWS_SET_ASIDE);
    int64_t best = score(outcome.result == RESULT_WIN, outcome.winner, 0, side);
    referee_moves(trial->referee, state, &moves);
    for (size_t i = 0; i < moves.count; i++) {
        state_copy(trial->program, next, state);
        referee_apply(trial->referee, next, moves.moves[i]);
        const int64_t each = look_up(trial, next, side, !state_is_mid_turn(trial->program, next));
        best = !i || each > best ? each : best;
    }
    move_list_free(&moves);
    return best;
}

static bool compare_with_tables(Graph *graph, void *context, Error *error) {
    (void)error;
    Trial *trial = context;
    State *state = state_new(trial->program, 2);
    size_t wrong = 0;
    size_t won = 0;
    for (const Shard *shard = graph->shards; shard < graph->shards + graph->shard_count; shard++) {
        for (StateNumber number = 0; number < shard->store.count; number++) {
            const Vertex vertex = shard_vertices(shard)[number];
            packer_unpack(graph->packer, store_words(&shard->store, number), state);
            const int64_t found = look_up(trial, state, vertex.mover, 0);
            wrong += found !=
                     score(vertex_is_won(vertex), vertex.verdict - VERDICT_WIN, vertex.number, vertex.mover);
            wrong += found != best_of_moves(trial, state, state_at(trial->program, state, 1), vertex.mover);
            won += vertex_is_won(vertex) && vertex.number;
        }
    }
    cr_assert_eq(wrong, 0, "%s", trial->program->title);
    cr_assert_gt(won, 0, "%s", trial->program->title);
    free(state);
    return true;
}

static void check_every_state(CompileRequest request, const char *position) {
    Trial plain;
    Trial trial;
    open_trial(&plain, request, position);
    request.has_symmetries = true;
    open_trial(&trial, request, position);
    GraphSummary summary;
    cr_assert(graph_search(plain.line, (GraphRequest){.detail = GRAPH_WITH_VALUES}, &plain.budget, &summary,
                           compare_with_tables, &trial, &plain.error),
              "%s", plain.error.message);
    close_trial(&plain);
    close_trial(&trial);
}

static CompileRequest source(const char *text) {
    return (CompileRequest){.path = "sample.abg", .text = text};
}

Test(endgame, fleeting_and_lasting_variables) {
    check_every_state(source(PAWNS), "white: pawn a1; black: pawn b3, c5; turn white");
    check_every_state(source(NO_RETURN), NULL);
}

Test(endgame, drops_and_placements) {
    check_every_state(source(DROPS), NULL);
    check_every_state((CompileRequest){.path = "tic_tac_toe"}, NULL);
}

Test(endgame, pieces_off_their_haunts) {
    check_every_state(source(STRAY), "white: bishop a1; black: bishop a5; turn white");
}

Test(endgame, turns_of_several_steps) {
    check_every_state(source(UNITS), NULL);
    check_every_state((CompileRequest){.path = "english_draughts"},
                      "black: man c3; white: man d4, d6; turn black");
}

Test(endgame, units_that_the_rules_tell_apart) {
    check_every_state(source(RANKED), NULL);
}

Test(endgame, a_piece_under_a_forbid) {
    check_every_state((CompileRequest){.path = "xiangqi"},
                      "red: general e1, soldier e8; black: general d10; turn red");
}

Test(endgame, long_distances) {
    check_every_state(source(CORRIDOR), NULL);
}

Test(endgame, a_fault_spoils_only_the_states_that_can_reach_it) {
    check_every_state(source(CARELESS), NULL);
    Trial trial;
    EndgameValue value;
    open_trial(&trial, source(CARELESS), "white: man a1; black: man b3; turn black");
    cr_assert_not(endgame_solve(trial.endgame, line_state(trial.line), &value, &trial.error));
    cr_assert_not_null(strstr(trial.error.message, "fault"));
    cr_assert_not(endgame_probe(trial.endgame, line_state(trial.line), &value));
    close_trial(&trial);
}

Test(endgame, building_stops_with_its_budget_and_goes_on_from_the_cache) {
    const char *const position = "white: king a1, knight b2; black: king f6; turn white";
    Trial trial;
    EndgameValue value;
    EndgameCost whole;
    EndgameCost rest;
    open_trial(&trial, (CompileRequest){.path = "los_alamos", .has_symmetries = true}, position);
    const State *state = line_state(trial.line);
    cr_assert_not(endgame_estimate(trial.endgame, state, 1000, &whole, &trial.error));
    cr_assert(endgame_estimate(trial.endgame, state, UINT64_MAX, &whole, &trial.error));
    cr_assert_not(endgame_probe(trial.endgame, state, &value));
    trial.budget.node_limit = 30000;
    cr_assert_not(endgame_solve(trial.endgame, state, &value, &trial.error));
    cr_assert_eq(trial.error.kind, ERROR_BUDGET);
    cr_assert_lt(trial.budget.nodes, 40000);

    for (int run = 0; run < 2; run++) {
        endgame_free(trial.endgame);
        cr_assert_eq(trial.budget.memory, 0);
        trial.budget.node_limit = 0;
        budget_start(&trial.budget);
        trial.endgame = endgame_new(trial.game, &trial.budget, 1);
        cr_assert(endgame_estimate(trial.endgame, state, UINT64_MAX, &rest, &trial.error));
        cr_assert(run ? rest.tables == 0 : rest.tables > 0 && rest.tables < whole.tables);
        cr_assert(endgame_solve(trial.endgame, state, &value, &trial.error));
        cr_assert(endgame_probe(trial.endgame, state, &value));
        cr_assert_eq(value.result, RESULT_DRAW);
    }
    cr_assert_eq(trial.budget.nodes, 0);
    close_trial(&trial);
}

Test(endgame, stored_ratings_come_back_whole_or_not_at_all) {
    enum { COUNT = 5000, KINDS = 300 };
    Budget budget = {0};
    budget_start(&budget);
    Ratings ratings = {0};
    Ratings copy = {0};
    Text stored = {0};
    cr_assert(ratings_make(&ratings, COUNT, KINDS, &budget));
    for (size_t i = 0; i < COUNT; i++)
        ratings_set(&ratings, i, i % KINDS);
    ratings_write(&ratings, &stored);
    size_t wrong = 0;
    for (size_t length = 0; length < stored.length; length++)
        wrong += ratings_read(&copy, COUNT, stored.bytes, length, &budget);
    cr_assert_not(ratings_read(&copy, COUNT - 1, stored.bytes, stored.length, &budget));
    cr_assert_not(ratings_read(&copy, COUNT + 1, stored.bytes, stored.length, &budget));
    cr_assert(ratings_read(&copy, COUNT, stored.bytes, stored.length, &budget));
    for (size_t i = 0; i < COUNT; i++)
        wrong += ratings_at(&copy, i) != i % KINDS;
    cr_assert_eq(wrong, 0);
    ratings_free(&ratings, &budget);
    ratings_free(&copy, &budget);
    text_free(&stored);
    cr_assert_eq(budget.memory, 0);
}

static bool read_root(Graph *graph, void *root, Error *error) {
    (void)error;
    return graph_look_up(graph, line_state(graph->line), root);
}

static Vertex solve_root(Trial *trial, bool may_merge_units, uint64_t *states) {
    const GraphRequest request = {
        .detail = GRAPH_WITH_VALUES, .may_merge_units = may_merge_units, .threads = 2};
    GraphSummary summary;
    Vertex root = {0};
    cr_assert(graph_search(trial->line, request, &trial->budget, &summary, read_root, &root, &trial->error));
    *states = summary.states;
    return root;
}

Test(endgame, plain_retrograde_analysis_merges_only_alike_units) {
    const char *const games[] = {UNITS, RANKED};
    for (size_t i = 0; i < 2; i++) {
        Trial trial;
        uint64_t all = 0;
        uint64_t merged = 0;
        open_trial(&trial, (CompileRequest){.path = "sample.abg", .text = games[i], .has_symmetries = true},
                   NULL);
        const Vertex expected = solve_root(&trial, false, &all);
        const Vertex found = solve_root(&trial, true, &merged);
        cr_assert(vertex_is_won(expected) && found.verdict == expected.verdict &&
                  found.number == expected.number);
        cr_assert(games[i] == UNITS ? merged < all : merged == all);
        close_trial(&trial);
    }
}
