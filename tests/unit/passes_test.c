/* No optimisation changes a game: seeded random games run beside the unoptimised program. Padding is
 * kept in both, so that states compare as bytes; a command test covers it. */
#include <criterion/criterion.h>
#include <stdlib.h>

#include "runtime/game/state.h"
#include "tests/unit/examples.h"
#include "tests/unit/sitting.h"

TestSuite(passes, .timeout = 300);

enum {
    UNOPTIMISED = ALL_PASSES & ~(1 << PASS_PADDING),
    MOVES_AN_EXAMPLE = 100,
    MOVES_A_SPECIMEN = 400,
    MOVES_BETWEEN_PLAYOUTS = 25,
    LONGEST_PLAYOUT = 150,
    CHECKED_PLAYOUT_MOVES = 4, /* at its beginning, and at its end */
};

typedef struct {
    Sitting *plain, *optimised;
    State *states; /* two, to work in */
    Random random;
} Pair;

static void assert_same_outcome(const Pair *pair, Outcome found, Outcome expected) {
    cr_assert(found.result == expected.result &&
                  (found.result != RESULT_WIN || found.winner == expected.winner),
              "%s", pair->plain->program->title);
}

static bool is_successor(const Pair *pair, const State *before, const State *after) {
    const Program *program = pair->plain->program;
    State *next = state_new(program, 1);
    MoveList list = {0};
    bool is_found = false;
    referee_moves(pair->plain->referee, before, &list);
    for (size_t i = 0; i < list.count && !is_found; i++) {
        state_copy(program, next, before);
        referee_apply(pair->plain->referee, next, list.moves[i]);
        is_found = memcmp(next, after, program->state_size) == 0;
    }
    move_list_free(&list);
    free(next);
    return is_found;
}

/* Plays the first moves of one and the same playout. Returns how many it played. */
static uint64_t play_out(const Pair *pair, uint64_t limit, State *state) {
    Referee *referee = pair->optimised->referee;
    uint64_t played = 0;
    referee->machine.random = pair->random;
    state_copy(referee->program, state, line_state(pair->optimised->line));
    const Outcome outcome = referee_playout(referee, state, limit, &played);
    if (referee->program->repetition == REPETITION_FREE)
        assert_same_outcome(pair, outcome, referee_outcome(pair->plain->referee, state, DRAWS_APPLIED));
    cr_assert(outcome.result != RESULT_ONGOING || played == limit, "%s", referee->program->title);
    return played;
}

/* A finished state has no successor, so a playout that overlooks the end is caught too. */
static void compare_playout(const Pair *pair) {
    State *before = pair->states;
    State *after = state_at(pair->plain->program, pair->states, 1);
    const uint64_t length = play_out(pair, LONGEST_PLAYOUT, after);
    for (uint64_t played = 0; played < length; played++) {
        if (played >= CHECKED_PLAYOUT_MOVES && played + CHECKED_PLAYOUT_MOVES < length)
            continue;
        cr_assert_eq(play_out(pair, played, before), played);
        play_out(pair, played + 1, after);
        cr_assert(is_successor(pair, before, after), "%s, move %d of a playout", pair->plain->program->title,
                  (int)played);
    }
}

static void compare_counts_after(const Pair *pair, Move move) {
    const Program *program = pair->plain->program;
    const State *state = line_state(pair->plain->line);
    state_copy(program, pair->states, state);
    referee_apply(pair->plain->referee, pair->states, move);
    const Outcome expected = referee_outcome(pair->plain->referee, pair->states, DRAWS_SET_ASIDE);
    const uint64_t count = referee_count_moves(pair->plain->referee, pair->states);

    State *played = state_at(program, pair->states, 1);
    state_copy(program, played, state);
    cr_assert_eq(referee_count_after(pair->optimised->referee, played, &move, 1), count, "%s",
                 program->title);
    const Outcome found = referee_play(pair->optimised->referee, played, move);
    assert_same_outcome(pair, found, expected);
    cr_assert_eq(found.margin, expected.margin, "%s", program->title);
    cr_assert_arr_eq(played, pair->states, program->state_size, "%s", program->title);
}

static void play_or_restart(Line *line, Move move) {
    Error error = {0};
    cr_assert(move == NO_MOVE ? line_restart(line, line_state_before(line, 0), 0, &error)
                              : line_play(line, move, &error),
              "%s", error.message);
}

static void compare_one_move(Pair *pair) {
    const MoveList *legal = &pair->plain->legal;
    const char *title = pair->plain->program->title;
    list_moves(pair->plain);
    list_moves(pair->optimised);
    cr_assert_eq(pair->optimised->legal.count, legal->count, "%s", title);
    Move move = NO_MOVE;
    if (legal->count) {
        cr_assert_arr_eq(pair->optimised->legal.moves, legal->moves, legal->count * sizeof(Move), "%s",
                         title);
        move = legal->moves[random_below(&pair->random, (uint32_t)legal->count)];
        compare_counts_after(pair, move);
    }
    play_or_restart(pair->plain->line, move);
    play_or_restart(pair->optimised->line, move);
    cr_assert_arr_eq(line_state(pair->optimised->line), line_state(pair->plain->line),
                     pair->plain->program->state_size, "%s", title);
}

static void compare(CompileRequest request, int move_count) {
    Sitting optimised = open_sitting(request);
    Random random = random_from_seed(request.omitted);
    request.omitted = UNOPTIMISED;
    Sitting plain = open_sitting(request);
    cr_assert_eq(plain.program->state_size, optimised.program->state_size);
    Pair pair = {&plain, &optimised, state_new(plain.program, 2), random};
    for (int i = 0; i < move_count; i++) {
        if (i % MOVES_BETWEEN_PLAYOUTS == 0)
            compare_playout(&pair);
        compare_one_move(&pair);
    }
    free(pair.states);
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
            compare(request, MOVES_BETWEEN_PLAYOUTS);
            request.omitted ^= UNOPTIMISED;
            compare(request, MOVES_BETWEEN_PLAYOUTS);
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
