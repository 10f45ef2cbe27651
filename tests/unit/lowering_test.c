/* The entries of a compiled game agree with each other. */
#include <criterion/criterion.h>
#include <math.h>

#include "runtime/game/position.h"
#include "runtime/game/state.h"
#include "tests/unit/examples.h"
#include "tests/unit/sitting.h"

TestSuite(lowering, .timeout = 300);

enum { MOVES_AN_EXAMPLE = 100, DRAWS_A_MOVE = 200 };

/* Returns the place of a random move among the listed ones, of which there is at least one. */
static size_t draw_place(Sitting *sitting) {
    const Move move = referee_random_move(sitting->referee, line_state(sitting->line));
    const Move *found =
        bsearch(&move, sitting->legal.moves, sitting->legal.count, sizeof move, compare_moves);
    if (!found)
        cr_assert_fail("%s draws a move that it does not list", sitting->program->title);
    return (size_t)(found - sitting->legal.moves);
}

/* Plays a random move, or starts again if the game is over. */
static void advance(Sitting *sitting) {
    Error error = {0};
    Line *line = sitting->line;
    const Outcome outcome = referee_outcome(sitting->referee, line_state(line), DRAWS_SET_ASIDE);
    list_moves(sitting);
    cr_assert_eq(outcome.result == RESULT_ONGOING, sitting->legal.count > 0, "%s", sitting->program->title);
    if (sitting->legal.count) {
        cr_assert(line_play(line, sitting->legal.moves[draw_place(sitting)], &error), "%s", error.message);
    } else {
        cr_assert_eq(referee_random_move(sitting->referee, line_state(line)), NO_MOVE);
        cr_assert(line_restart(line, line_state_before(line, 0), 0, &error), "%s", error.message);
    }
}

static void play_at_random(const char *name) {
    Sitting sitting = open_sitting((CompileRequest){.path = name});
    for (int i = 0; i < MOVES_AN_EXAMPLE; i++)
        advance(&sitting);
    close_sitting(&sitting);
}

Test(lowering, every_example_draws_listed_moves_until_it_ends) {
    for_each_example(play_at_random);
}

/* Wilson and Hilferty's cube root of chi-squared is nearly normal; four deviations are passed once in 30,000.
 */
static double largest_likely_chi_squared(double freedom) {
    const double variance = 2 / (9 * freedom);
    return freedom * pow(1 - variance + 4 * sqrt(variance), 3);
}

static void check_uniformity(CompileRequest request, const char *position, size_t move_count) {
    Error error = {0};
    Sitting sitting = open_sitting(request);
    State *state = state_new(sitting.program, 1);
    cr_assert(position_read(sitting.referee, position, state, &error), "%s", error.message);
    cr_assert(line_restart(sitting.line, state, 0, &error), "%s", error.message);
    list_moves(&sitting);
    cr_assert_eq(sitting.legal.count, move_count, "%zu moves in %s", sitting.legal.count, position);

    int *counts = calloc(move_count, sizeof *counts);
    for (size_t i = 0; i < move_count * DRAWS_A_MOVE; i++)
        counts[draw_place(&sitting)]++;
    double chi_squared = 0;
    for (size_t i = 0; i < move_count; i++)
        chi_squared += pow(counts[i] - DRAWS_A_MOVE, 2) / DRAWS_A_MOVE;
    cr_assert_lt(chi_squared, largest_likely_chi_squared((double)move_count - 1), "%f in %s", chi_squared,
                 position);
    free(counts);
    free(state);
    close_sitting(&sitting);
}

/* The pawn has eight promotions, the king four steps, and the pinned knight no move. */
Test(lowering, random_moves_are_uniform_with_pins_and_promotions) {
    check_uniformity((CompileRequest){.path = "chess"},
                     "white: king e1, knight e2, pawn b7; black: king h6, rook e8, rook a8; turn white", 12);
}

/* The pawns have two, three and two moves: one is at the edge, and one is blocked. */
Test(lowering, random_moves_are_uniform_among_groups) {
    check_uniformity((CompileRequest){.path = "breakthrough"},
                     "white: pawn a2 c2 e5; black: pawn e6 h8; turn white", 7);
}

/* So few of the proposed moves are legal that drawing often fails, and they are counted instead. */
Test(lowering, random_moves_are_uniform_where_few_are_legal) {
    const char *source = "game \"Sparse\"\n"
                         "sides one, two\n"
                         "var last: 0..100\n"
                         "move small(n in 1..100) { require n % 25 == 0; last = n }\n"
                         "move pair(a in 1..3, b in 1..a) { last = a + b; forbid a == b }\n"
                         "move rest { }\n"
                         "forbid last == 50\n"
                         "target draw when stuck\n";
    check_uniformity((CompileRequest){.path = "sparse.abg", .text = source}, "turn one", 7);
}

/* The compulsory moves of the one piece shut out those of the other, until a `forbid` rules them out. */
Test(lowering, random_moves_are_uniform_under_compulsion) {
    const char *source = "game \"Forced\"\n"
                         "import grid\n"
                         "board square(5)\n"
                         "sides white, black\n"
                         "piece runner { compulsory moves adjacent do { require to != a1 } }\n"
                         "piece walker { moves orthogonal }\n"
                         "forbid my.runner & file(5) or my.runner & rank(4)\n"
                         "target draw when stuck\n";
    const CompileRequest request = {.path = "forced.abg", .text = source};
    check_uniformity(request, "white: runner b2, walker d2; turn white", 7);
    check_uniformity(request, "white: runner a5, walker b5, walker a1; turn white", 4);
}

Test(lowering, compelled_units_that_choose_in_turn_are_not_alike) {
    static const char source[] = "game \"Queue\"\nimport grid\nboard rectangle(5, 1)\nsides one, two\n"
                                 "turns alternate together\n"
                                 "piece cart units 2 { compulsory moves sideways }\n"
                                 "start { put my.cart on by_side(a1 | c1, {}) }\n"
                                 "target loss when stuck\n";
    Sitting sitting = open_sitting((CompileRequest){.path = "queue.abg", .text = source});
    State *state = state_new(sitting.program, 1);
    Error error = {0};
    cr_assert(position_read(sitting.referee, "one: cart c1 a1", state, &error), "%s", error.message);
    cr_assert_eq(referee_count_moves(sitting.referee, line_state(sitting.line)), 1);
    cr_assert_eq(referee_count_moves(sitting.referee, state), 2);
    cr_assert(sitting.program->orders_units);
    free(state);
    close_sitting(&sitting);
}
