#include "runtime/search/crew.h"

#include <stdatomic.h>

#include "runtime/game/state.h"

typedef struct {
    Line *line;
    Shift *shift;
    void *context;
    atomic_bool has_failed;
    Error *error;
} Crew;

bool crew_follow(Line *copy, const Line *line, Error *error) {
    uint64_t earlier_turns = line_turns(line);
    for (size_t i = 1; i <= line_length(line); i++)
        earlier_turns -= !state_is_mid_turn(line_referee(line)->program, line_state_before(line, i));
    bool is_followed = line_restart(copy, line_state_before(line, 0), earlier_turns, error);
    for (size_t i = 0; is_followed && i < line_length(line); i++)
        is_followed = line_play(copy, line_move(line, i), error);
    return is_followed;
}

static bool work_on_copy(const Crew *crew, const Worker *worker, Error *error) {
    const Referee *first = line_referee(crew->line);
    Referee *referee = referee_new(first->game, first->machine.random + worker->index);
    if (!referee)
        return error_out_of_memory(error);
    Line *copy = line_new(referee, error);
    const bool is_done =
        copy && crew_follow(copy, crew->line, error) && crew->shift(crew->context, worker, copy, error);
    line_free(copy);
    referee_free(referee);
    return is_done;
}

static void work(void *context, const Worker *worker) {
    Crew *crew = context;
    Error error = {0};
    if (worker->count == 1 ? crew->shift(crew->context, worker, crew->line, &error)
                           : work_on_copy(crew, worker, &error))
        return;
    if (!atomic_exchange(&crew->has_failed, true))
        *crew->error = error;
    threads_dismiss(worker);
}

bool crew_run(Line *line, unsigned threads, Budget *budget, Shift *shift, void *context, Error *error) {
    Crew crew = {.line = line, .shift = shift, .context = context, .error = error};
    threads_run(threads, budget, work, &crew);
    return !crew.has_failed;
}
