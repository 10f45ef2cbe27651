#include "runtime/search/playouts.h"

#include <stdlib.h>

#include "runtime/game/history.h"
#include "runtime/game/state.h"
#include "runtime/search/crew.h"

/* Moves between looks at the budget, since one game of slow moves can take minutes. */
enum { STRETCH = 500, BATCH_MOVES = 16384, MOST_REPLAYS = 1000 };

typedef struct {
    pthread_mutex_t lock;
    PlayoutTally *tally;
} Scoreboard;

/* Plays a random game on the line, and takes it back. Returns false with the error if it meets a fault. */
static bool play_on_line(Line *line, Error *error) {
    Referee *referee = line_referee(line);
    const size_t length = line_length(line);
    bool is_sound = true;
    for (size_t played = 0; is_sound && played <= LONGEST_PLAYOUT; played++) {
        const bool is_going =
            referee_outcome(referee, line_state(line), DRAWS_APPLIED).result == RESULT_ONGOING;
        const Move move = is_going ? referee_random_move(referee, line_state(line)) : NO_MOVE;
        if (referee_has_fault(referee))
            is_sound = line_take_fault(line, error);
        else if (move == NO_MOVE)
            break;
        else
            is_sound = line_play(line, move, error);
    }
    while (line_length(line) > length)
        line_undo(line);
    return is_sound;
}

/* A playout keeps no moves, so the game is played again from the same random numbers, on the line.
 * One that drew from a pool does not come again that way, so other games are tried while the budget lasts. */
static bool report_fault(Line *line, Random random, Budget *budget, Error *error) {
    Referee *referee = line_referee(line);
    referee_take_fault(referee, error); /* stands if the fault does not come again */
    referee->machine.random = random;
    for (int game = 0; game < MOST_REPLAYS && play_on_line(line, error) && budget_check(budget); game++) {
    }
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

/* Short games are played many to a call. Returns how many, going by the games so far, or 0. */
static uint32_t batch_size(const Program *program, const Budget *budget, const PlayoutTally *tally) {
    if (program->repetition != REPETITION_FREE || tally->states < tally->playouts ||
        tally->states >= tally->playouts * STRETCH)
        return 0;
    uint64_t moves = tally->states < BATCH_MOVES ? tally->states : BATCH_MOVES;
    if (budget->node_limit && moves > (budget->node_limit - budget->nodes) / 2)
        moves = (budget->node_limit - budget->nodes) / 2;
    const uint64_t games = moves / (tally->states / tally->playouts + 1);
    return games < LARGEST_BATCH ? (uint32_t)games : LARGEST_BATCH;
}

/* Goes on until it is time for a single game. Fails only on a fault. */
static bool play_batches(Line *line, Budget *budget, PlayoutTally *tally, Error *error) {
    Referee *referee = line_referee(line);
    for (uint32_t games = 0; (games = batch_size(referee->program, budget, tally)) > 0;) {
        const Random random = referee->machine.random;
        const Batch batch = referee_playouts(referee, line_state(line), games, LONGEST_PLAYOUT);
        if (referee_has_fault(referee))
            return report_fault(line, random, budget, error);
        tally->playouts += games;
        tally->states += batch.moves;
        for (int side = 0; side < SIDE_COUNT; side++)
            tally->wins[side] += batch.wins[side];
        tally->draws += batch.draws + batch.unfinished;
        tally->cut += batch.unfinished;
        if (!budget_spend(budget, batch.moves))
            break;
    }
    return true;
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
            return report_fault(line, random, budget, error);
        if (budget->stop != STOP_NONE && tally->playouts)
            break;
        tally->playouts++;
        tally->states += played;
        tally->wins[outcome.winner] += outcome.result == RESULT_WIN;
        tally->draws += outcome.result != RESULT_WIN;
        tally->cut += outcome.result == RESULT_ONGOING;
        if (budget_spend(budget, unspent ? unspent : 1) && !play_batches(line, budget, tally, error))
            return false;
    } while (budget->stop == STOP_NONE);
    return true;
}

static bool play_share(void *context, const Worker *worker, Line *line, Error *error) {
    State *state = state_new(line_referee(line)->program, 1);
    PlayoutTally own = {0};
    const bool is_done =
        state ? play_games(line, state, worker->budget, &own, error) : error_out_of_memory(error);
    free(state);
    Scoreboard *board = context;
    pthread_mutex_lock(&board->lock);
    board->tally->playouts += own.playouts;
    board->tally->states += own.states;
    for (int side = 0; side < SIDE_COUNT; side++)
        board->tally->wins[side] += own.wins[side];
    board->tally->draws += own.draws;
    board->tally->cut += own.cut;
    pthread_mutex_unlock(&board->lock);
    return is_done;
}

bool playouts_run(Line *line, unsigned threads, Budget *budget, PlayoutTally *tally, Error *error) {
    *tally = (PlayoutTally){0};
    budget->activity = "playing";
    Scoreboard board = {PTHREAD_MUTEX_INITIALIZER, tally};
    const bool is_done = crew_run(line, threads, budget, play_share, &board, error);
    pthread_mutex_destroy(&board.lock);
    return is_done;
}
