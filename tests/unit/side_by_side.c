#include "tests/unit/side_by_side.h"

#include <stdlib.h>

#include "runtime/game/history.h"
#include "runtime/game/position.h"
#include "runtime/game/state.h"
#include "tests/unit/examples.h"

enum {
    MOVES_BETWEEN_PLAYOUTS = 25,
    LONGEST_PLAYOUT = 150,
    CHECKED_PLAYOUT_MOVES = 4, /* at its beginning, and at its end */
};

typedef struct {
    Sitting *plain, *optimised;
    State *states; /* two, to work in */
    Random random;
} Pair;

static void assert_same_outcome(const Pair *pair, const State *state, Outcome found, Outcome expected) {
    if (found.result == expected.result && (found.result != RESULT_WIN || found.winner == expected.winner))
        return;
    Text position = {0};
    position_write(pair->plain->referee, state, &position);
    cr_assert_fail("result %d, not %d, at %s\n%s", found.result, expected.result, text_string(&position),
                   pair->plain->program->title);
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
        assert_same_outcome(pair, state, outcome,
                            referee_outcome(pair->plain->referee, state, DRAWS_APPLIED));
    REQUIRE(outcome.result != RESULT_ONGOING || played == limit, "%s", referee->program->title);
    return played;
}

/* Which moves are legal may depend on the states that the playout went through, so it lends its history. */
static bool is_next_in_playout(const Pair *pair, uint64_t played, const State *after) {
    Referee *referee = pair->optimised->referee;
    History *own = pair->plain->referee->machine.history;
    History *lent = referee->machine.history;
    const size_t length = lent ? history_length(lent) : 0;
    State *before = pair->states;
    referee->machine.random = pair->random;
    state_copy(referee->program, before, line_state(pair->optimised->line));
    referee_play_on(referee, before, played, &played);
    history_attach(lent, &pair->plain->referee->machine);
    const bool is_next = is_successor(pair, before, after);
    history_attach(own, &pair->plain->referee->machine);
    if (lent)
        history_cut(lent, length);
    return is_next;
}

/* A finished state has no successor, so a playout that overlooks the end is caught too. */
static void compare_playout(const Pair *pair) {
    State *before = pair->states;
    State *after = state_at(pair->plain->program, pair->states, 1);
    const uint64_t length = play_out(pair, LONGEST_PLAYOUT, after);
    for (uint64_t played = 0; played < length; played++) {
        if (played >= CHECKED_PLAYOUT_MOVES && played + CHECKED_PLAYOUT_MOVES < length)
            continue;
        REQUIRE(play_out(pair, played, before) == played, "%s", pair->plain->program->title);
        play_out(pair, played + 1, after);
        REQUIRE(is_next_in_playout(pair, played, after), "%s, move %d of a playout",
                pair->plain->program->title, (int)played);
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
    REQUIRE(referee_count_after(pair->optimised->referee, played, &move, 1) == count, "%s", program->title);
    const Outcome found = referee_play(pair->optimised->referee, played, move);
    assert_same_outcome(pair, played, found, expected);
    REQUIRE(found.margin == expected.margin, "%s", program->title);
    REQUIRE(memcmp(played, pair->states, program->state_size) == 0, "%s", program->title);
}

static void compare_one_move(Pair *pair) {
    const MoveList *legal = &pair->plain->legal;
    const char *title = pair->plain->program->title;
    list_moves(pair->plain);
    list_moves(pair->optimised);
    REQUIRE(pair->optimised->legal.count == legal->count, "%s", title);
    Move move = NO_MOVE;
    if (legal->count) {
        REQUIRE(memcmp(pair->optimised->legal.moves, legal->moves, legal->count * sizeof(Move)) == 0, "%s",
                title);
        move = legal->moves[random_below(&pair->random, (uint32_t)legal->count)];
        compare_counts_after(pair, move);
    }
    play_or_restart(pair->plain->line, move);
    play_or_restart(pair->optimised->line, move);
    REQUIRE(memcmp(line_state(pair->optimised->line), line_state(pair->plain->line),
                   pair->plain->program->state_size) == 0,
            "%s", title);
}

void play_side_by_side(Sitting *plain, Sitting *optimised, uint64_t seed, int move_count) {
    cr_assert_eq(plain->program->state_size, optimised->program->state_size);
    Pair pair = {plain, optimised, state_new(plain->program, 2), random_from_seed(seed)};
    for (int i = 0; i < move_count; i++) {
        if (i % MOVES_BETWEEN_PLAYOUTS == 0)
            compare_playout(&pair);
        compare_one_move(&pair);
    }
    free(pair.states);
}
