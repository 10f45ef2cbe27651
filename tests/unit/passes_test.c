/* No optimisation changes a game: seeded random games run beside the unoptimised program. */
#include <criterion/criterion.h>
#include <stdlib.h>

#include "runtime/game/state.h"
#include "tests/unit/examples.h"
#include "tests/unit/side_by_side.h"

TestSuite(passes, .timeout = 300);

enum { MOVES_AN_EXAMPLE = 100, MOVES_A_SPECIMEN = 400, MOVES_A_PASS = 25, LONGEST_PLAYOUT = 150 };

static void compare(CompileRequest request, int move_count) {
    Sitting optimised = open_sitting(request);
    const uint64_t seed = request.omitted;
    request.omitted = UNOPTIMISED;
    Sitting plain = open_sitting(request);
    play_side_by_side(&plain, &optimised, seed, move_count);
    close_sitting(&plain);
    close_sitting(&optimised);
}

static void compare_example(const char *name) {
    compare((CompileRequest){.path = name}, MOVES_AN_EXAMPLE);
}

Test(passes, together_change_no_example) {
    for_each_example(compare_example);
}

#define SPECIMEN(title, rules) "game \"" title "\"\nimport grid, lines, groups\nsides one, two\n" rules

/* Each comes near to what some pass takes for granted. */
static const char *const SPECIMENS[] = {
    SPECIMEN("Pins",
             "board square(5)\n"
             "piece king \"K\" { reaches adjacent }\n"
             "piece queen \"Q\" { reaches slide(adjacent) }\n"
             "piece gun \"G\" { moves orthogonal\n strikes slide(diagonal) }\n"
             "piece pawn \"P\" { reaches forward | sideways\n on last_rank becomes queen }\n"
             "start { line_up([queen, gun, king, gun, queen], my_rank(1))\n put my.pawn on my_rank(2) }\n"
             "forbid attackers(my.king, they)\n"
             "target loss when stuck\n"),
    SPECIMEN("Screens", "board square(5)\n"
                        "piece king \"K\" { reaches orthogonal }\n"
                        "piece cannon \"C\" { moves slide(orthogonal)\n"
                        "  captures union(d in orthogonal: slide([d]) -> pieces -> slide([d])) }\n"
                        "piece pawn \"P\" { reaches adjacent }\n"
                        "start { line_up([cannon, cannon, king, cannon, pawn], my_rank(1))\n put my.pawn on "
                        "my_rank(2) & dark_squares }\n"
                        "forbid attackers(my.king, they)\n"
                        "target loss when stuck\n"),
    SPECIMEN("Company", "board square(4)\n"
                        "piece king \"K\" { moves adjacent }\n"
                        "piece rook \"R\" { reaches slide(orthogonal) }\n"
                        "start { line_up([rook, king, rook, rook], my_rank(1)) }\n"
                        "forbid not (adjacent(my.king) & pieces) or not their.rook\n"
                        "target loss when stuck\n"),
    SPECIMEN("Crowns", "board rectangle(3, 4)\n"
                       "piece man \"M\" { reaches forward | forward_diagonal\n on last_rank becomes lord }\n"
                       "piece lord \"L\" { reaches diagonal }\n"
                       "piece page \"P\" { reaches orthogonal }\n"
                       "start { line_up([man, page, man], my_rank(1)) }\n"
                       "var pages: 0..3\n"
                       "after move { if moved == page and pages < 3 { pages += count(touched) - 1 } }\n"
                       "target loss when stuck\n"),
    SPECIMEN("Cut chains", "board square(4)\npiece stone \"X/O\"\n"
                           "move place(p in empty) { put my.stone on p\n remove north(p) & their.stone }\n"
                           "target win when connects(my.stone, orthogonal, file(1), file(4))\n"
                           "target draw when not empty\n"),
    SPECIMEN("Moving roots", "board square(4)\npiece stone \"X/O\"\n"
                             "move place(p in empty) { put my.stone on p }\n"
                             "target loss when count(flood(first(my.stone), adjacent, my.stone)) > 4\n"
                             "target draw when stuck\n"),
    SPECIMEN("Gifts", "board rectangle(4, 3)\npiece stone \"X/O\"\n"
                      "move place(p in empty) { put my.stone on p\n put their.stone on east(p) & empty }\n"
                      "target win when in_a_row(my.stone, 3)\n"
                      "target draw when not empty\n"),
    SPECIMEN("Own halves", "board rectangle(4, 3)\npiece stone \"X/O\"\n"
                           "move place(p in empty - my_rank(1)) { put my.stone on p }\n"
                           "target loss when exactly_in_a_row(my.stone, 3, line_directions) or stuck\n"),
    SPECIMEN("Twins",
             "board square(17) { holes {point(6, 6), point(3, 9)} }\npiece stone \"X/O\"\n"
             "move place(p in empty) { put my.stone on p | north_east(north(p))\n remove south(p) }\n"
             "target win when in_a_row(my.stone, 3)\n"
             "target loss when in_a_row(pieces, 4) or stuck\n"),
    SPECIMEN("Named pieces", "board square(3)\npiece stone \"X/O\"\nconst mine = my.stone\n"
                             "move place(p in empty) { put mine on p }\n"
                             "target win when in_a_row(my.stone, 3)\n"
                             "target draw when stuck\n"),
    SPECIMEN("Listed pieces", "board square(3)\npiece stone \"X/O\"\nconst all_mine = [my.stone]\n"
                              "move place(p in empty) { put my.stone on p }\n"
                              "target win when in_a_row(all_mine[1], 3)\n"
                              "target draw when stuck\n"),
    SPECIMEN("Named prey", "board rectangle(3, 2)\nconst prey = their.pawn\n"
                           "piece pawn \"P\" { reaches orthogonal }\n"
                           "start { put my.pawn on my_rank(1) }\n"
                           "repetition forbidden when prey\n"
                           "target loss when stuck\n"),
    SPECIMEN("Paid by a procedure", "var bank: [side] 0..9\nfn pay(purse, n) { purse[me] += n }\n"
                                    "move earn(n in 1..2) { pay(bank, n) }\n"
                                    "target win when bank[me] > 4\n"),
    SPECIMEN("A side without units",
             "board square(3)\nturns together\npiece ship units 1 { moves adjacent }\n"
             "start { if me == two { put my.ship on a1 } }\n"
             "target win when stuck\n"),
    SPECIMEN("Tickets", "board rectangle(9, 8)\nvar used: set\nvar held: [side] set\n"
                        "move take(p in points - used) { used |= p\n held[me] |= p }\n"
                        "target win when in_a_row(held[me], 4)\n"
                        "target draw when stuck\n"),
};

Test(passes, each_changes_no_specimen_whether_alone_or_left_out) {
    for (size_t i = 0; i < sizeof SPECIMENS / sizeof *SPECIMENS; i++) {
        CompileRequest request = {.path = "specimen.abg", .text = SPECIMENS[i]};
        compare(request, MOVES_A_SPECIMEN);
        for (Pass pass = 0; pass < PASS_COUNT; pass++) {
            if (pass == PASS_PADDING)
                continue;
            request.omitted = (Passes)1 << pass;
            compare(request, MOVES_A_PASS);
            request.omitted ^= UNOPTIMISED;
            compare(request, MOVES_A_PASS);
        }
    }
}

Test(passes, playouts_end_by_repetition_just_where_a_line_does) {
    static const char source[] = SPECIMEN("Shuffle", "board rectangle(2, 5)\n"
                                                     "piece pawn \"P\" { reaches forward }\n"
                                                     "piece king \"K\" { moves orthogonal }\n"
                                                     "start { line_up([pawn, king], my_rank(1)) }\n"
                                                     "repetition draw at 2\n"
                                                     "target loss when stuck\n");
    Sitting sitting = open_sitting((CompileRequest){.path = "shuffle.abg", .text = source});
    Referee *referee = sitting.referee;
    State *state = state_new(sitting.program, 1);
    int draws = 0;
    for (uint64_t seed = 0; seed < 300; seed++) {
        uint64_t played = 0;
        referee->machine.random = random_from_seed(seed);
        state_copy(sitting.program, state, line_state(sitting.line));
        const Outcome found = referee_playout(referee, state, LONGEST_PLAYOUT, &played);

        referee->machine.random = random_from_seed(seed);
        while (referee_outcome(referee, line_state(sitting.line), DRAWS_APPLIED).result == RESULT_ONGOING)
            play_or_restart(sitting.line, referee_random_move(referee, line_state(sitting.line)));
        cr_assert_eq(played, line_length(sitting.line));
        cr_assert_eq(found.result, referee_outcome(referee, line_state(sitting.line), DRAWS_APPLIED).result);
        draws += found.result == RESULT_DRAW;
        play_or_restart(sitting.line, NO_MOVE);
    }
    cr_assert_gt(draws, 100);
    free(state);
    close_sitting(&sitting);
}

Test(passes, a_batch_of_playouts_has_the_known_shares_of_tic_tac_toe) {
    /* Exact, by summing over the game tree: 737/1260 for x and 121/420 for o. */
    enum { BATCHES = 200, GAMES = BATCHES * LARGEST_BATCH, TOLERANCE = 450 /* four deviations */ };
    Sitting sitting = open_sitting((CompileRequest){.path = "tic_tac_toe"});
    int wins[SIDE_COUNT] = {0};
    for (int i = 0; i < BATCHES; i++) {
        const Batch batch = referee_playouts(sitting.referee, line_state(sitting.line), LARGEST_BATCH, 9);
        cr_assert_eq(batch.wins[0] + batch.wins[1] + batch.draws, LARGEST_BATCH);
        wins[0] += (int)batch.wins[0];
        wins[1] += (int)batch.wins[1];
    }
    cr_assert_lt(abs(wins[0] - GAMES * 737 / 1260), TOLERANCE);
    cr_assert_lt(abs(wins[1] - GAMES * 121 / 420), TOLERANCE);
    close_sitting(&sitting);
}

Test(passes, a_playout_does_not_hold_one_rules_argument_to_anothers_bounds) {
    static const char source[] = SPECIMEN("Bids", "board square(3)\nvar is_high: bool\n"
                                                  "move look(p in a1, k in 1..2) { }\n"
                                                  "move bid(n in 0..15) { is_high = n > 12 }\n"
                                                  "target win when is_high\n");
    Sitting sitting = open_sitting((CompileRequest){.path = "bids.abg", .text = source});
    const Batch batch =
        referee_playouts(sitting.referee, line_state(sitting.line), LARGEST_BATCH, LONGEST_PLAYOUT);
    cr_assert_eq(batch.wins[0] + batch.wins[1], LARGEST_BATCH);
    close_sitting(&sitting);
}
