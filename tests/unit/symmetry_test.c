/* Every proved symmetry is checked by brute force, and those that games are known to have are proved. */
#include <criterion/criterion.h>

#include "runtime/engine/engine.h"
#include "runtime/game/position.h"
#include "runtime/game/state.h"
#include "runtime/game/symmetry.h"
#include "tests/unit/examples.h"
#include "tests/unit/random_game.h"

TestSuite(symmetry, .timeout = 300);

enum { SEED = 5, STATES_AN_EXAMPLE = 12, STATES_A_MADE_GAME = 150, LONGEST_STRIDE = 9, RANDOM_GAMES = 60 };
enum { STATE, IMAGE, NEXT, OTHER, SCRATCH, STATE_COUNT };

typedef struct {
    Program *program;
    Game *game;
    Referee *referee;
    Symmetries *symmetries;
    State *states[STATE_COUNT];
    MoveList moves;
} Bench;

static Bench open_bench(CompileRequest request) {
    Error error = {0};
    request.has_symmetries = true;
    Bench bench = {.program = compiled_game(&request)};
    bench.game = engine_open(bench.program, ENGINE_INTERPRETER, NULL, &error);
    cr_assert(bench.game, "%s", error.message);
    bench.referee = referee_new(bench.game, SEED);
    bench.symmetries = symmetries_new(bench.program, SIDES_KEPT_OR_SWAPPED);
    for (int i = 0; i < STATE_COUNT; i++)
        bench.states[i] = state_new(bench.program, 1);
    referee_start(bench.referee, bench.states[STATE]);
    return bench;
}

static void close_bench(Bench *bench) {
    cr_assert(!referee_has_fault(bench->referee), "%s", bench->program->title);
    for (int i = 0; i < STATE_COUNT; i++)
        free(bench->states[i]);
    move_list_free(&bench->moves);
    symmetries_free(bench->symmetries);
    referee_free(bench->referee);
    engine_close(bench->game);
    program_free(bench->program);
}

/* Returns the sum of the hashes of the successors' images, and checks that they meet the conditions. */
static uint64_t hash_successors(Bench *bench, const State *state, size_t symmetry) {
    uint64_t sum = 0;
    bool is_kept = true;
    bench->moves.count = 0;
    referee_moves(bench->referee, state, &bench->moves);
    for (size_t i = 0; i < bench->moves.count; i++) {
        state_copy(bench->program, bench->states[NEXT], state);
        referee_apply(bench->referee, bench->states[NEXT], bench->moves.moves[i]);
        is_kept &= symmetry_holds(bench->symmetries, symmetry, bench->states[NEXT]);
        symmetry_map_state(bench->symmetries, symmetry, bench->states[NEXT], bench->states[OTHER]);
        sum += state_hash(bench->program, bench->states[OTHER]);
    }
    cr_assert(is_kept, "%s: a move breaks a condition", bench->program->title);
    return sum;
}

static void check_symmetry(Bench *bench, size_t index) {
    const char *title = bench->program->title;
    const Symmetry *symmetry = symmetries_at(bench->symmetries, index);
    State *const *states = bench->states;
    symmetry_map_state(bench->symmetries, index, states[STATE], states[IMAGE]);
    const Outcome outcome = referee_outcome(bench->referee, states[STATE], DRAWS_SET_ASIDE);
    const Outcome mapped = referee_outcome(bench->referee, states[IMAGE], DRAWS_SET_ASIDE);
    cr_assert(
        outcome.result == mapped.result && outcome.margin == mapped.margin &&
            (outcome.result != RESULT_WIN || (outcome.winner != mapped.winner) == symmetry->swaps_sides),
        "%s: %s changes the outcome", title, symmetry->name);
    cr_assert_eq(hash_successors(bench, states[STATE], index), hash_successors(bench, states[IMAGE], 0),
                 "%s: %s changes the moves", title, symmetry->name);

    symmetry_canonical(bench->symmetries, states[STATE], states[NEXT], states[SCRATCH]);
    symmetry_canonical(bench->symmetries, states[IMAGE], states[OTHER], states[SCRATCH]);
    cr_assert(state_equal(bench->program, states[NEXT], states[OTHER]), "%s: two canonical forms", title);
}

/* Plays on at random, and at each stop checks the next symmetry that holds. */
static void check_along_play(Bench *bench, size_t stops) {
    State *state = bench->states[STATE];
    State *first = state_new(bench->program, 1);
    state_copy(bench->program, first, state);
    const size_t count = symmetries_count(bench->symmetries);
    for (size_t stop = 0, index = 0; stop < stops; stop++) {
        do
            index = (index + 1) % count;
        while (!symmetry_holds(bench->symmetries, index, state));
        check_symmetry(bench, index);
        for (size_t step = 0; step <= stop % LONGEST_STRIDE; step++) {
            const Move move = referee_random_move(bench->referee, state);
            if (move != NO_MOVE)
                referee_apply(bench->referee, state, move);
            else if (!step)
                state_copy(bench->program, state, first);
        }
    }
    free(first);
}

static void check_example(const char *name) {
    Bench bench = open_bench((CompileRequest){.path = name});
    check_along_play(&bench, STATES_AN_EXAMPLE + symmetries_count(bench.symmetries));
    close_bench(&bench);
}

Test(symmetry, those_of_every_example_keep_its_rules) {
    for_each_example(check_example);
}

/* Checks how many hold in a position, or at the start, with the sides kept and with them swapped. */
static void check_counts(CompileRequest request, const char *position, size_t kept, size_t swapped,
                         size_t stops) {
    Bench bench = open_bench(request);
    Error error = {0};
    cr_assert(!position || position_read(bench.referee, position, bench.states[STATE], &error), "%s",
              error.message);
    size_t counts[2] = {0, 0};
    for (size_t i = 0; i < symmetries_count(bench.symmetries); i++)
        counts[symmetries_at(bench.symmetries, i)->swaps_sides] +=
            symmetry_holds(bench.symmetries, i, bench.states[STATE]);
    cr_expect(counts[0] == kept && counts[1] == swapped, "%s has %zu and %zu, not %zu and %zu",
              request.text ? request.text : request.path, counts[0], counts[1], kept, swapped);
    check_along_play(&bench, stops);
    close_bench(&bench);
}

Test(symmetry, the_known_ones_are_proved) {
    static const struct {
        const char *name;
        size_t kept, swapped;
    } games[] = {
        {"connect_four", 2, 2},
        {"mnk", 8, 8},
        {"hex", 2, 2},
        {"domineering", 4, 4},
        {"breakthrough", 2, 2},
        {"reversi", 8, 8},
        {"qubic", 48, 48},
        {"yavalath", 12, 0},
        {"mu_torere", 16, 16},
        {"air_combat_2d", 2, 2},
        {"air_combat_3d", 2, 2},
        {"air_combat_concurrent", 2, 0},
        {"chess", 1, 1},
        {"go", 8, 0},
        {"lines_of_action", 8, 8},
    };
    for (size_t i = 0; i < sizeof games / sizeof *games; i++)
        check_counts((CompileRequest){.path = games[i].name}, NULL, games[i].kept, games[i].swapped, 0);
}

Test(symmetry, chess_gains_them_as_rights_and_pawns_go) {
    const CompileRequest chess = {.path = "chess"};
    check_counts(chess, "white: king e1, rook h1; black: king e8, knight b8; castling = {h1}", 1, 1, 20);
    check_counts(chess, "white: king e1, pawn e2; black: king e8, pawn d4; castling = {}", 2, 2, 60);
    check_counts(chess, "white: king e1, queen d1; black: king e8, rook a7; castling = {}", 8, 8, 60);
}

/* Each is a game of stones on a 4 x 4 board, with these lines added. */
Test(symmetry, subtle_rules_keep_or_break_them) {
    static const struct {
        const char *rules;
        size_t kept, swapped;
    } games[] = {
        {"", 8, 8},
        {"after move { remove first(their.stone) }", 1, 1},
        {"after move { remove only(their.stone) }", 8, 8},
        {"after move { for p in pieces { if count(orthogonal(p) & pieces) > 1 { remove p } } }", 1, 1},
        {"after move { let all = pieces; for p in all { if count(orthogonal(p) & all) > 1 { remove p } } }",
         8, 8},
        {"after move { for d in orthogonal { remove d(pieces) & their.stone } }", 1, 1},
        {"var n: 0..99\nafter move { var t = 0; for p in my.stone { t += count(adjacent(p)) }; n = t % 7 }",
         8, 8},
        {"var n: 0..99\nafter move { var t = 0; for p in my.stone { t = (2 * t + count(adjacent(p))) % 7 }; "
         "n = t }",
         1, 1},
        {"var n: 0..99\nafter move { n = sum(p in my.stone: coord(p, 2)) }", 2, 2},
        {"var n: 0..99\nafter move { n = sum(p in my.stone: abs(2 * coord(p, 2) - 5)) }", 4, 4},
        {"forbid any(p in my.stone: point(coord(p, 2), coord(p, 1)) in their.stone)", 2, 2},
        {"forbid my.stone & dark_squares & east(their.stone)", 1, 1},
        {"forbid my.stone & east(their.stone)", 2, 2},
        {"forbid my.stone & east(my.stone)", 4, 4},
        {"forbid my.stone & east(my.stone) & file(2)", 2, 2},
        {"forbid my.stone & east(my.stone) & north(my.stone)", 2, 2},
        {"forbid connects(my.stone, orthogonal, file(1), file(4))", 4, 4},
        {"forbid connects(my.stone, [east, north_east, south_east, north], file(1), file(4))", 1, 1},
        {"forbid (repeat(orthogonal -> my.stone)(file(1)) & file(4)) != {}", 2, 2},
        {"forbid count(my.stone) == 3 and united(my.stone, orthogonal)", 8, 8},
        {"forbid count(my.stone) == 2 and united(my.stone, [east, north])", 1, 1},
        {"target win for one when count(my.stone) == 5", 8, 0},
        {"var last: point\nvar seen: [side][point] bool\n"
         "move mark(p in their.stone - last) { last = p; seen[me][p] = not seen[they][p] }",
         8, 8},
        {"var owner: side\nmove claim { require owner != me; owner = me }", 8, 8},
        {"move left { remove west(my.stone) }\nmove right { remove east(my.stone) }", 4, 4},
        {"move left(p in west(my.stone) & their.stone) { remove p }\n"
         "move right(p in east(my.stone) & their.stone) { remove p }\ncompulsory left",
         2, 2},
        {"move aim(n in 1..4) { then fire(n) }\nstep fire(n: 1..4) { remove orthogonal[n](my.stone) }", 1, 1},
        {"piece guard units 4\nmove post(p in empty) { require not my.guard; put my.guard on sideways(p) }",
         1, 1},
        {"piece guard units 4\nmove post(p in empty) { require not my.guard; put my.guard on p }", 8, 8},
        {"piece spy { moves east }", 8, 8},
        {"piece spy { moves east }\nmove hire(p in my.stone) { put my.spy on p }", 2, 2},
        {"var gone: bool\nmove once { require not gone; gone = true; remove a2 }", 1, 1},
        {"var armed: bool\nmove arm { armed = true }\nmove hit { require armed; armed = false; remove a2 }",
         1, 1},
    };
    for (size_t i = 0; i < sizeof games / sizeof *games; i++) {
        Text source = {0};
        text_format(&source,
                    "game \"Made\"\nimport grid, groups\nboard square(4)\nsides one, two\npiece stone\n"
                    "move place(p in empty) { put my.stone on p }\ntarget loss when stuck\n%s\n",
                    games[i].rules);
        check_counts((CompileRequest){.path = "made.abg", .text = text_string(&source)}, NULL, games[i].kept,
                     games[i].swapped, games[i].kept + games[i].swapped > 2 ? STATES_A_MADE_GAME : 10);
        text_free(&source);
    }
}

static void check_random_game(uint64_t seed, void *symmetric_count) {
    Text source = {0};
    random_game_write(seed, SYMMETRIC | (seed % 2 ? TINY : 0), &source);
    Bench bench = open_bench((CompileRequest){.path = "random.abg", .text = text_string(&source)});
    bench.program->title = text_string(&source);
    const size_t count = symmetries_count(bench.symmetries);
    if (count > 1)
        check_along_play(&bench, 2 * count + STATES_AN_EXAMPLE);
    *(size_t *)symmetric_count += count > 2;
    close_bench(&bench);
    text_free(&source);
}

Test(symmetry, those_of_random_games_keep_their_rules) {
    size_t symmetric_count = 0;
    for_each_seed(RANDOM_GAMES, check_random_game, &symmetric_count);
    cr_assert_gt(symmetric_count, RANDOM_GAMES / 4);
}
