#include "runtime/search/agents/match.h"

#include <math.h>

#include "runtime/base/threads.h"
#include "runtime/game/state.h"

enum { OPENING_TRIES = 50, MOST_STEPS = 1000 /* of a turn */ };

/* The standard errors on each side of the mean that hold 95% of a normal distribution. */
static const double DEVIATIONS = 1.959964;

typedef struct {
    const Match *match;
    pthread_mutex_t lock; /* over the rest, and over the calls of `record` */
    uint64_t begun;
    Text reports; /* on ranks other than 0: each game's Bout, its length, and its moves after the start */
    bool has_failed;
    Error *error;
} Schedule;

/* What one thread plays with. */
typedef struct {
    const Match *match;
    const Worker *worker;
    Line *line;
    Agent *agents[SIDE_COUNT];
    Choice choice;
    Error error;
} Venue;

static Outcome outcome_of(Line *line) {
    return referee_outcome(line_referee(line), line_state(line), DRAWS_APPLIED);
}

bool match_copy_start(Line *line, Arena *arena, Start *start, Error *error) {
    if (outcome_of(line).result != RESULT_ONGOING)
        return error_set(error, ERROR_INPUT, "the game is already over in this position");
    const size_t count = line_length(line);
    Move *moves = ARENA_ARRAY(arena, Move, count + 1);
    const State *first =
        arena_copy(arena, line_state_before(line, 0), 1, line_referee(line)->program->state_size);
    for (size_t i = 0; moves && i < count; i++)
        moves[i] = line_move(line, i);
    *start = (Start){first, moves, count};
    return (first && moves) || error_out_of_memory(error);
}

static uint64_t mix(uint64_t seed, uint64_t number) {
    return random_from_seed(random_from_seed(seed) + number);
}

/* A side whose steps can go round may put off a loss by never ending its turn. A concurrent turn has a step
 * for each unit, and there are no more units than a state has bytes. */
static bool is_stalling(const Line *line) {
    const Program *program = line_referee(line)->program;
    const size_t most = MOST_STEPS + (program->turn_order == TURNS_TOGETHER ? program->state_size : 0);
    const size_t length = line_length(line);
    size_t steps = 0;
    while (steps < length && state_is_mid_turn(program, line_state_before(line, length - steps)))
        steps++;
    return steps >= most;
}

static bool play_opening(Line *line, uint64_t turns, Budget *budget, Error *error) {
    Referee *referee = line_referee(line);
    const size_t length = line_length(line);
    const uint64_t before = line_turns(line);
    for (int failures = 0; line_turns(line) < before + turns && !is_stalling(line) && budget_check(budget);) {
        const Move move = referee_random_move(referee, line_state(line));
        if (move == NO_MOVE) {
            referee_note_contradiction(referee);
            return line_take_fault(line, error);
        }
        if (!line_play(line, move, error))
            return false;
        if (outcome_of(line).result == RESULT_ONGOING)
            continue;
        if (referee_has_fault(referee))
            return line_take_fault(line, error);
        if (++failures >= OPENING_TRIES)
            turns = line_turns(line) - before - 1;
        while (line_length(line) > length)
            line_undo(line);
    }
    return true;
}

static bool go_to_start(const Match *match, const Bout *bout, Line *line, Error *error) {
    const Start *start = &match->starts[bout->number / 2 % match->start_count];
    bool is_done = line_restart(line, start->first, 0, error);
    for (size_t i = 0; is_done && i < start->move_count; i++)
        is_done = line_play(line, start->moves[i], error);
    return is_done;
}

static bool set_up(Venue *venue, Bout *bout) {
    const Match *match = venue->match;
    const uint64_t pair = bout->number / 2;
    bool is_done = go_to_start(match, bout, venue->line, &venue->error);
    bout->start_length = line_length(venue->line);
    bout->sides[bout->number % 2] = state_mover(match->game->program, line_state(venue->line));
    bout->sides[!(bout->number % 2)] = !bout->sides[bout->number % 2];
    for (int i = 0; is_done && i < SIDE_COUNT; i++) {
        AgentSetup setup = match->entrants[i].setup;
        setup.seed = mix(setup.seed, bout->number * SIDE_COUNT + (uint64_t)i);
        venue->agents[i] = agent_open(match->entrants[i].kind, &setup, &venue->error);
        is_done = venue->agents[i] != NULL;
    }
    line_referee(venue->line)->machine.random = mix(~match->seed, pair);
    return is_done;
}

static bool play_move(Venue *venue, Bout *bout) {
    const int entrant = bout->sides[1] == state_mover(venue->match->game->program, line_state(venue->line));
    const Budget *share = venue->worker->budget;
    Budget watch = {.interrupted = share->interrupted, .clock = share->clock};
    budget_start(&watch);
    if (!agent_choose(venue->agents[entrant], venue->line, &watch, &venue->choice, &venue->error))
        return false;
    bout->moves[entrant]++;
    bout->nodes[entrant] += venue->choice.nodes;
    bout->seconds[entrant] += budget_seconds(&watch);
    return line_play(venue->line, venue->choice.line.moves[0], &venue->error);
}

static bool play_game(Venue *venue, Bout *bout) {
    if (!set_up(venue, bout))
        return false;
    Line *line = venue->line;
    const uint64_t before = line_turns(line);
    if (!play_opening(line, venue->match->opening_turns, venue->worker->budget, &venue->error))
        return false;
    for (;;) {
        bout->outcome = outcome_of(line);
        bout->turns = line_turns(line) - before;
        if (referee_has_fault(line_referee(line)))
            return line_take_fault(line, &venue->error);
        if (bout->outcome.result != RESULT_ONGOING)
            return true;
        bout->is_cut = bout->turns >= venue->match->most_turns || is_stalling(line);
        if (bout->is_cut) {
            bout->outcome.result = RESULT_DRAW;
            return true;
        }
        if (!play_move(venue, bout))
            return false;
        venue->worker->budget->nodes++;
        if (!budget_check(venue->worker->budget))
            return true;
    }
}

static bool report(Schedule *schedule, const Bout *bout, Line *line, Error *error) {
    const Match *match = schedule->match;
    if (cluster_rank(match->cluster) == 0)
        return match->record(match->context, bout, line, error);
    const size_t length = line_length(line);
    text_add_bytes(&schedule->reports, bout, sizeof *bout);
    text_add_bytes(&schedule->reports, &length, sizeof length);
    for (size_t i = bout->start_length; i < length; i++)
        text_add_bytes(&schedule->reports, &(Move){line_move(line, i)}, sizeof(Move));
    return !schedule->reports.failed || error_out_of_memory(error);
}

static const char *take_bytes(const char *next, void *bytes, size_t length) {
    memcpy(bytes, next, length);
    return next + length;
}

/* Plays the other ranks' games over again, to record them. */
static bool record_reports(const Match *match, const Text *reports, Error *error) {
    Referee *referee = referee_new(match->game, 0);
    Line *line = referee ? line_new(referee, error) : NULL;
    bool is_well = referee ? line != NULL : error_out_of_memory(error);
    for (const char *next = reports->bytes; is_well && next < reports->bytes + reports->length;) {
        Bout bout;
        size_t length = 0;
        next = take_bytes(take_bytes(next, &bout, sizeof bout), &length, sizeof length);
        is_well = go_to_start(match, &bout, line, error);
        while (is_well && line_length(line) < length) {
            Move move = NO_MOVE;
            next = take_bytes(next, &move, sizeof move);
            is_well = line_play(line, move, error);
        }
        is_well = is_well && match->record(match->context, &bout, line, error);
    }
    line_free(line);
    referee_free(referee);
    return is_well;
}

/* Hands in the last game, if there was one, and takes the next. Returns whether there is one. */
static bool exchange(Schedule *schedule, Venue *venue, bool is_well, Bout *bout) {
    const Match *match = schedule->match;
    pthread_mutex_lock(&schedule->lock);
    const bool has_played = bout->outcome.result != RESULT_ONGOING;
    const bool is_late =
        has_played && match->closing_time > 0 && budget_seconds(venue->worker->budget) >= match->closing_time;
    if (is_well && has_played)
        is_well = report(schedule, bout, venue->line, &venue->error);
    if (!is_well && !schedule->has_failed)
        *schedule->error = venue->error;
    schedule->has_failed |= !is_well;
    *bout = (Bout){.number = schedule->begun++ * cluster_size(match->cluster) + cluster_rank(match->cluster)};
    const bool has_more = !schedule->has_failed && !is_late && bout->number < match->games;
    pthread_mutex_unlock(&schedule->lock);
    if (!is_well)
        threads_dismiss(venue->worker);
    return has_more && venue->worker->budget->stop == STOP_NONE;
}

static void host_games(void *context, const Worker *worker) {
    Schedule *schedule = context;
    Venue venue = {.match = schedule->match, .worker = worker};
    Referee *referee = referee_new(venue.match->game, 0);
    bool is_well = referee || error_out_of_memory(&venue.error);
    venue.line = is_well ? line_new(referee, &venue.error) : NULL;
    is_well = venue.line != NULL;
    Bout bout = {0};
    while (exchange(schedule, &venue, is_well, &bout)) {
        is_well = play_game(&venue, &bout);
        for (int i = 0; i < SIDE_COUNT; i++) {
            agent_close(venue.agents[i]);
            venue.agents[i] = NULL;
        }
    }
    choice_free(&venue.choice);
    line_free(venue.line);
    referee_free(referee);
}

bool match_run(const Match *match, Budget *budget, Error *error) {
    Schedule schedule = {.match = match, .lock = PTHREAD_MUTEX_INITIALIZER, .error = error};
    threads_run(match->threads < match->games ? match->threads : (unsigned)match->games, budget, host_games,
                &schedule);
    pthread_mutex_destroy(&schedule.lock);
    cluster_goes_on(match->cluster, budget);
    const bool is_done = cluster_agree(match->cluster, !schedule.has_failed, error) &&
                         cluster_gather(match->cluster, &schedule.reports, error) &&
                         (cluster_rank(match->cluster) || !schedule.reports.length ||
                          record_reports(match, &schedule.reports, error));
    text_free(&schedule.reports);
    return is_done;
}

Interval match_interval(double points, uint64_t count) {
    if (!count)
        return (Interval){0, 1};
    const double games = (double)count;
    const double share = points / games;
    const double pull = DEVIATIONS * DEVIATIONS / games;
    const double centre = (share + pull / 2) / (1 + pull);
    const double radius = sqrt(pull * share * (1 - share) + pull * pull / 4) / (1 + pull);
    return (Interval){points > 0 ? centre - radius : 0, points < games ? centre + radius : 1};
}
