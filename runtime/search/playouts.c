#include "runtime/search/playouts.h"

#include <stdlib.h>

#include "runtime/game/history.h"
#include "runtime/game/state.h"

/* Moves between looks at the budget, since one game of slow moves can take minutes. */
enum { STRETCH = 500 };

/* A playout keeps no moves, so the game is played again from the same random numbers, on the line. */
static bool report_fault(Line *line, Random random, Error *error) {
    Referee *referee = line_referee(line);
    const size_t length = line_length(line);
    referee_take_fault(referee, error); /* stands if the fault does not come again */
    referee->machine.random = random;
    for (size_t played = 0; played <= LONGEST_PLAYOUT; played++) {
        const bool is_going =
            referee_outcome(referee, line_state(line), DRAWS_APPLIED).result == RESULT_ONGOING;
        const Move move = is_going ? referee_random_move(referee, line_state(line)) : NO_MOVE;
        if (referee_has_fault(referee)) {
            line_take_fault(line, error);
            break;
        }
        if (move == NO_MOVE || !line_play(line, move, error))
            break;
    }
    while (line_length(line) > length)
        line_undo(line);
    return false;
}

/* Adds the moves to `*played`. Those of the last stretch are left in `*unspent`, for the budget. */
static Outcome play_game(Referee *referee, State *state, Budget *budget, uint64_t *played,
                         uint64_t *unspent) {
    History *history = referee->machine.history;
    const size_t length = history ? history_length(history) : 0;
    Outcome outcome;
    do {
        *unspent = 0;
        outcome = referee_play_on(referee, state, STRETCH, unspent);
        *played += *unspent;
    } while (outcome.result == RESULT_ONGOING && *played < LONGEST_PLAYOUT && !referee_has_fault(referee) &&
             budget_spend(budget, STRETCH));
    if (history)
        history_cut(history, length);
    return outcome;
}

static bool play_games(Line *line, State *state, Budget *budget, PlayoutTally *tally, Error *error) {
    Referee *referee = line_referee(line);
    const State *start = line_state(line);
    uint64_t unspent = 0;
    do {
        const Random random = referee->machine.random;
        state_copy(referee->program, state, start);
        uint64_t played = 0;
        const Outcome outcome = play_game(referee, state, budget, &played, &unspent);
        if (referee_has_fault(referee))
            return report_fault(line, random, error);
        if (budget->stop != STOP_NONE && tally->playouts)
            break;
        tally->playouts++;
        tally->states += played;
        tally->wins[outcome.winner] += outcome.result == RESULT_WIN;
        tally->draws += outcome.result != RESULT_WIN;
        tally->cut += outcome.result == RESULT_ONGOING;
    } while (budget->stop == STOP_NONE && budget_spend(budget, unspent ? unspent : 1));
    return true;
}

bool playouts_run(Line *line, Budget *budget, PlayoutTally *tally, Error *error) {
    *tally = (PlayoutTally){0};
    budget->activity = "playing";
    State *state = state_new(line_referee(line)->program, 1);
    const bool is_done = state ? play_games(line, state, budget, tally, error) : error_out_of_memory(error);
    free(state);
    return is_done;
}
