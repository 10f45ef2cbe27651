/* A set number of random games, in lots that each have their own seed so that threads change nothing. */
#include <stdatomic.h>
#include <stdlib.h>

#include "library/handles.h"
#include "runtime/game/state.h"
#include "runtime/search/crew.h"

/* Few games still make this many lots, to keep the threads busy. */
enum { FEWEST_LOTS = 64 };

typedef struct {
    uint64_t games, lot_size, lot_count, seed;
    uint32_t limit;
    atomic_uint_fast64_t next_lot;
    pthread_mutex_t lock; /* over the tally */
    AbgTally *tally;
} Order;

static Batch play_singly(Line *line, State *spare, uint32_t games, uint32_t limit) {
    Referee *referee = line_referee(line);
    Batch batch = {0};
    for (uint32_t game = 0; game < games && !referee_has_fault(referee); game++) {
        state_copy(referee->program, spare, line_state(line));
        const Outcome outcome = referee_playout(referee, spare, limit, &batch.moves);
        if (outcome.result == RESULT_WIN)
            batch.wins[outcome.winner]++;
        batch.draws += outcome.result == RESULT_DRAW;
        batch.unfinished += outcome.result == RESULT_ONGOING;
    }
    return batch;
}

static void add_batch(Order *order, Batch batch) {
    pthread_mutex_lock(&order->lock);
    for (int side = 0; side < SIDE_COUNT; side++)
        order->tally->wins[side] += batch.wins[side];
    order->tally->draws += batch.draws;
    order->tally->unfinished += batch.unfinished;
    order->tally->moves += batch.moves;
    pthread_mutex_unlock(&order->lock);
}

static bool play_lots(void *context, const Worker *worker, Line *line, Error *error) {
    Order *order = context;
    Referee *referee = line_referee(line);
    State *spare = state_new(referee->program, 1);
    if (!spare)
        return error_out_of_memory(error);
    while (!referee_has_fault(referee) && budget_check(worker->budget)) {
        const uint64_t lot = atomic_fetch_add(&order->next_lot, 1);
        if (lot >= order->lot_count)
            break;
        const uint64_t left = order->games - lot * order->lot_size;
        const uint32_t games = (uint32_t)(left < order->lot_size ? left : order->lot_size);
        referee->machine.random = random_from_seed(order->seed + lot);
        add_batch(order, referee->program->repetition == REPETITION_FREE
                             ? referee_playouts(referee, line_state(line), games, order->limit)
                             : play_singly(line, spare, games, order->limit));
    }
    free(spare);
    return !referee_has_fault(referee) || referee_take_fault(referee, error);
}

bool abg_state_playouts(AbgState *state, uint64_t games, uint32_t limit, unsigned threads,
                        const AbgStop *stop, AbgTally *tally, AbgError *error) {
    *tally = (AbgTally){0};
    if (limit > ABG_LONGEST_PLAYOUT)
        return library_refuse(error, ERROR_USAGE, "a playout's limit is at most %d moves",
                              ABG_LONGEST_PLAYOUT);
    if (!games)
        return true;
    Random *random = &state->referee->machine.random;
    Order order = {
        .games = games, .seed = *random, .limit = limit, .lock = PTHREAD_MUTEX_INITIALIZER, .tally = tally};
    order.lot_size = games / FEWEST_LOTS < LARGEST_BATCH ? games / FEWEST_LOTS + 1 : LARGEST_BATCH;
    order.lot_count = (games - 1) / order.lot_size + 1;
    threads = threads ? threads : threads_available();
    threads = threads < order.lot_count ? threads : (unsigned)order.lot_count;

    Error cause;
    Budget budget = {.interrupted = stop};
    budget_start(&budget);
    const bool is_played = crew_run(state->line, threads, &budget, play_lots, &order, &cause);
    pthread_mutex_destroy(&order.lock);
    *random = random_from_seed(order.seed + order.lot_count);
    return is_played || library_report(&cause, error);
}
