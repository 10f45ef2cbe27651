/* On random games the optimisations, the engines, the formatter and the exact solvers all agree. A failure
 * prints the game. symmetry_test.c and round_trip_test.c use such games too. */
#include <stdlib.h>

#include "compiler/syntax/format.h"
#include "runtime/game/notation.h"
#include "runtime/game/position.h"
#include "runtime/game/state.h"
#include "runtime/ir/image.h"
#include "runtime/search/solve.h"
#include "tests/unit/examples.h"
#include "tests/unit/random_game.h"
#include "tests/unit/side_by_side.h"

TestSuite(random_games, .timeout = 3600);

enum {
    GAMES_FOR_PASSES = 24,
    MOVES_A_GAME = 50,
    LONGEST_PLAYOUT = 200,
    NODES_A_SOLVE = 20000,
    SOLVES_A_GAME = 4
};

static unsigned features_of(uint64_t seed) {
    return seed % 4 ? 0 : TINY;
}

static Text source_of(uint64_t seed, unsigned features) {
    Text source = {0};
    random_game_write(seed, features, &source);
    return source;
}

static CompileRequest request_for(const Text *source, Passes omitted) {
    return (CompileRequest){.path = "random.abg", .text = text_string(source), .omitted = omitted};
}

/* The title is what a failure prints. */
static Sitting sit_down(CompileRequest request, EngineChoice engine) {
    Sitting sitting = open_sitting_on(request, engine);
    sitting.program->title = request.text;
    return sitting;
}

/* Notes quote the source, so they are left out. */
static Text code_of(CompileRequest request) {
    Program *program = compiled_game(&request);
    Text image = {0};
    program->note_count = 0;
    image_write(program, &image);
    program_free(program);
    return image;
}

static bool have_same_code(CompileRequest left, CompileRequest right) {
    Text first = code_of(left);
    Text second = code_of(right);
    const bool are_same = first.length == second.length && !memcmp(first.bytes, second.bytes, first.length);
    text_free(&first);
    text_free(&second);
    return are_same;
}

static void compare_passes(uint64_t seed, void *context) {
    (void)context;
    Text source = source_of(seed, features_of(seed));
    Sitting plain = sit_down(request_for(&source, UNOPTIMISED), ENGINE_INTERPRETER);
    const Passes choices[] = {0, (Passes)random_from_seed(seed) & UNOPTIMISED};
    for (size_t i = 0; i < sizeof choices / sizeof *choices; i++) {
        Sitting optimised = sit_down(request_for(&source, choices[i]), ENGINE_INTERPRETER);
        play_side_by_side(&plain, &optimised, seed + i, MOVES_A_GAME);
        close_sitting(&optimised);
        play_or_restart(plain.line, NO_MOVE);
    }
    close_sitting(&plain);
    text_free(&source);
}

Test(random_games, no_optimisation_changes_one) {
    for_each_seed(GAMES_FOR_PASSES, compare_passes, NULL);
}

/* Returns the first of `passes` whose absence changes the game's code, or none. */
static Passes first_that_acts(uint64_t seed, Passes passes) {
    Text source = source_of(seed, features_of(seed));
    Passes found = 0;
    const bool has_any = !have_same_code(request_for(&source, 0), request_for(&source, passes));
    for (Passes rest = passes; has_any && rest && !found; rest &= rest - 1)
        if (!have_same_code(request_for(&source, 0), request_for(&source, rest & -rest)))
            found = rest & -rest;
    text_free(&source);
    return found;
}

/* A few passes act on only one game in thirty, which the test above may miss. */
Test(random_games, each_optimisation_acts_on_one_and_does_not_change_it) {
    enum { MOST_GAMES = 500 };
    Passes idle = ALL_PASSES;
    for (uint64_t seed = 0; seed < MOST_GAMES && idle; seed++) {
        const Passes found = first_that_acts(seed, idle);
        if (found)
            compare_passes(seed, NULL);
        idle &= ~found;
    }
    cr_assert_eq(idle, 0, "the passes %#x never act", (unsigned)idle);
}

static Text position_of(const Sitting *sitting) {
    const Outcome outcome = referee_outcome(sitting->referee, line_state(sitting->line), DRAWS_APPLIED);
    Text text = {0};
    position_write(sitting->referee, line_state(sitting->line), &text);
    text_format(&text, " (%zu moves, outcome %d %d %ld)", sitting->legal.count, outcome.result,
                outcome.result == RESULT_WIN ? outcome.winner : 0, (long)outcome.margin);
    return text;
}

/* The two may number their points and moves differently, so all goes by text. */
static void compare_one_move_as_text(Sitting *left, Sitting *right, Random *random) {
    const char *title = right->program->title;
    list_moves(left);
    list_moves(right);
    Text first = position_of(left);
    Text second = position_of(right);
    REQUIRE(strcmp(first.bytes, second.bytes) == 0, "%s\n%s\n%s", first.bytes, second.bytes, title);
    Move move = NO_MOVE;
    Move same = NO_MOVE;
    if (left->legal.count) {
        Error error = {0};
        move = left->legal.moves[random_below(random, (uint32_t)left->legal.count)];
        text_cut(&second, 0);
        notation_write(left->referee, line_state(left->line), move, &second);
        REQUIRE(notation_read(right->referee, line_state(right->line), second.bytes, &same, &error),
                "%s\n%s\n%s", first.bytes, error.message, title);
    }
    play_or_restart(left->line, move);
    play_or_restart(right->line, same);
    text_free(&first);
    text_free(&second);
}

/* Folding, bounds and possible members cannot be switched off, so the veil takes away what they rest on. */
static void compare_with_veiled(uint64_t seed, void *context) {
    (void)context;
    const unsigned features = features_of(seed);
    Text source = source_of(seed, features);
    Text veiled_source = source_of(seed, features | VEILED);
    Sitting veiled = sit_down(request_for(&veiled_source, ALL_PASSES), ENGINE_INTERPRETER);
    Sitting open = sit_down(request_for(&source, 0), ENGINE_INTERPRETER);
    Random random = random_from_seed(seed);
    for (int i = 0; i < MOVES_A_GAME; i++)
        compare_one_move_as_text(&veiled, &open, &random);
    close_sitting(&open);
    close_sitting(&veiled);
    text_free(&veiled_source);
    text_free(&source);
}

Test(random_games, what_the_compiler_works_out_is_what_would_happen) {
    for_each_seed(20, compare_with_veiled, NULL);
}

static uint64_t hash_of_playout(const Sitting *sitting, uint64_t seed) {
    State *state = state_new(sitting->program, 1);
    uint64_t played = 0;
    state_copy(sitting->program, state, line_state(sitting->line));
    sitting->referee->machine.random = random_from_seed(seed);
    const Outcome outcome = referee_playout(sitting->referee, state, LONGEST_PLAYOUT, &played);
    const uint64_t hash = state_hash(sitting->program, state) + played * (RESULT_WIN + 1) + outcome.result;
    free(state);
    return hash;
}

static void compare_engines(uint64_t seed, void *context) {
    (void)context;
    Text source = source_of(seed, features_of(seed));
    Sitting interpreted = sit_down(request_for(&source, 0), ENGINE_INTERPRETER);
    Sitting native = sit_down(request_for(&source, 0), ENGINE_BEST_SPEED);
    play_side_by_side(&interpreted, &native, seed, 4 * MOVES_A_GAME);
    for (uint64_t game = 0; game < MOVES_A_GAME; game++)
        REQUIRE(hash_of_playout(&interpreted, game) == hash_of_playout(&native, game), "%s", source.bytes);
    const bool is_native = engine_is_native(native.game);
    close_sitting(&native);
    close_sitting(&interpreted);
    text_free(&source);
    if (!is_native)
        cr_skip_test("there is no LLVM");
}

Test(random_games, the_engines_agree) {
    for_each_seed(1, compare_engines, NULL);
}

static void abandon_test(void *context) {
    (void)context;
    abort();
}

static Text formatted(const Text *source) {
    Arena arena = {.on_failure = abandon_test};
    Text text = {0};
    REQUIRE(format_source(&(Source){.path = "random.abg", .text = source->bytes, .length = source->length},
                          &(Diagnostics){.arena = &arena}, &text),
            "%s", source->bytes);
    arena_free(&arena);
    return text;
}

static void compare_with_formatted(uint64_t seed, void *changed_count) {
    Text source = source_of(seed, TINY);
    Text once = formatted(&source);
    Text twice = formatted(&once);
    REQUIRE(have_same_code(request_for(&source, 0), request_for(&once, 0)), "%s", source.bytes);
    REQUIRE(strcmp(once.bytes, twice.bytes) == 0, "%s", source.bytes);
    *(int *)changed_count += strcmp(source.bytes, once.bytes) != 0;
    text_free(&twice);
    text_free(&once);
    text_free(&source);
}

Test(random_games, fmt_keeps_their_meaning) {
    int changed_count = 0;
    for_each_seed(15, compare_with_formatted, &changed_count);
    cr_assert_gt(changed_count, 0);
}

/* The value is unknown unless it is proved: a method may refuse a game, or run out of nodes. */
static Solution solution_by(SolveMethod *method, const Sitting *sitting, bool needs_shortest) {
    const SolveRequest request = {.needs_shortest = needs_shortest, .threads = 1};
    Budget budget = {.node_limit = NODES_A_SOLVE, .memory_limit = 1 << 24};
    Solution solution = {0};
    Error error = {0};
    budget_start(&budget);
    const bool is_solved = method(sitting->line, &request, &budget, &solution, &error);
    REQUIRE(error.kind != ERROR_SYSTEM, "%s\n%s", error.message, sitting->program->title);
    Solution summary = solution;
    summary.value = is_solved && solution.is_proved ? solution.value : VALUE_UNKNOWN;
    solution_free(&solution);
    return summary;
}

static int count_agreements(const Sitting *plain, const Sitting *optimised, bool needs_shortest) {
    static SolveMethod *const methods[] = {solve_retrograde, solve_alphabeta, solve_pns, solve_tables,
                                           solve_auto};
    Solution truth = solution_by(solve_retrograde, plain, true);
    int agreements = 0;
    for (size_t i = 0; i < sizeof methods / sizeof *methods && truth.value != VALUE_UNKNOWN; i++) {
        const Solution found = solution_by(methods[i], optimised, needs_shortest);
        if (found.value == VALUE_UNKNOWN)
            continue;
        const bool lengths_agree =
            found.value == VALUE_DRAW || !truth.is_shortest || found.has_margin ||
            (found.is_shortest ? found.turns == truth.turns : found.turns >= truth.turns);
        const bool margins_agree = !truth.has_margin || !found.has_margin || found.margin == truth.margin;
        if (found.value != truth.value || !lengths_agree || !margins_agree)
            cr_assert_fail("method %zu has %d in %u, not %d in %u, at %s\n%s", i, found.value, found.turns,
                           truth.value, truth.turns, position_of(plain).bytes, plain->program->title);
        truth.margin = found.has_margin ? found.margin : truth.margin;
        truth.has_margin |= found.has_margin;
        agreements++;
    }
    return agreements;
}

static void compare_solvers(uint64_t seed, void *agreements) {
    Text source = source_of(seed, TINY | (seed % 2 ? SYMMETRIC : 0));
    CompileRequest request = request_for(&source, 0);
    request.has_symmetries = true;
    Sitting optimised = sit_down(request, ENGINE_INTERPRETER);
    Sitting plain = sit_down(request_for(&source, UNOPTIMISED), ENGINE_INTERPRETER);
    for (int i = 0; i < SOLVES_A_GAME; i++) {
        const Move move = referee_random_move(plain.referee, line_state(plain.line));
        if (move == NO_MOVE)
            break;
        *(int *)agreements += count_agreements(&plain, &optimised, i % 2);
        play_or_restart(plain.line, move);
        play_or_restart(optimised.line, move);
    }
    close_sitting(&plain);
    close_sitting(&optimised);
    text_free(&source);
}

Test(random_games, the_exact_solvers_agree) {
    enum { GAMES = 12 };
    int agreements = 0;
    for_each_seed(GAMES, compare_solvers, &agreements);
    cr_assert_gt(agreements, 2 * GAMES);
}
