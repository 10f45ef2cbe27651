#include "runtime/goals/strategic/attempts.h"

#include <stdlib.h>

#include "runtime/game/state.h"
#include "runtime/goals/goal.h"
#include "runtime/goals/points.h"

enum { FIRST_CAPACITY = 1024 };

/* One line, as it is read. */
typedef struct {
    Moment moment;
    Line *line;
    size_t ply;
    size_t horizon;
    Text goal; /* scratch */
} Reading;

static bool is_attempted(const Moment *moment) {
    const Board *board = &moment->matcher.program->board;
    SET_FOR_EACH (point, moment->points, board->words)
        if (moment_distance(moment, point) <= moment->radius)
            return true;
    return !set_any(moment->points, board->words);
}

/* Follows the line until the goal is decided. Returns false if there was nothing to attempt. */
static bool follow_goal(Reading *reading, Instance instance, GoalAttempt *attempt) {
    const Moment *moment = &reading->moment;
    const Matcher *matcher = &moment->matcher;
    Goal goal;
    Error misfit;
    text_cut(&reading->goal, 0);
    if (!instance_write_goal(matcher, moment->state, instance, &reading->goal) ||
        !goal_read(&goal, matcher->referee, moment->state, instance.owner, text_string(&reading->goal),
                   &misfit))
        return false;
    const size_t length = line_length(reading->line);
    Latches latches = 0;
    int64_t tested = 0;
    size_t ply = reading->ply;
    for (; ply <= length && ply - reading->ply <= reading->horizon && tested >= 0; ply++) {
        const State *state = line_state_before(reading->line, ply);
        const Outcome outcome = ply < length ? (Outcome){.result = RESULT_ONGOING}
                                             : referee_outcome(matcher->referee, state, DRAWS_SET_ASIDE);
        tested = goal_test(&goal, matcher->referee, state, outcome, NO_ORDER, &latches);
    }
    attempt->succeeded = (tested == TESTED_ACHIEVED) != goal.is_reversed;
    if (attempt->succeeded) {
        const int64_t change =
            matcher_evaluate(matcher, line_state_before(reading->line, ply - 1), instance.owner) -
            matcher_evaluate(matcher, moment->state, instance.owner);
        attempt->change = (int32_t)clamped(change, LARGEST_CHANGE);
    }
    return ply - 1 > reading->ply;
}

static void note_offset(const Moment *moment, Point anchor, GoalAttempt *attempt) {
    const Board *board = &moment->matcher.program->board;
    if (board->dimensions != 2 || anchor == NOWHERE || !moment->end_count)
        return;
    const Point end = moment->ends[moment->end_count - 1];
    attempt->has_offset = distance_between(board, anchor, end) <= FARTHEST_MOVE;
    if (attempt->has_offset) {
        attempt->dx = (int8_t)(board_coordinate(board, end, 0) - board_coordinate(board, anchor, 0));
        attempt->dy = (int8_t)(board_coordinate(board, end, 1) - board_coordinate(board, anchor, 1));
    }
}

static bool make_room(GoalAttempts *attempts, uint32_t width, Budget *budget) {
    if (attempts->count < attempts->capacity)
        return true;
    const size_t capacity = attempts->capacity ? 2 * attempts->capacity : FIRST_CAPACITY;
    if (!budget_reserve(budget,
                        (capacity - attempts->capacity) * (sizeof(GoalAttempt) + width * sizeof(int16_t))))
        return false;
    GoalAttempt *items = realloc(attempts->items, capacity * sizeof *items);
    attempts->items = items ? items : attempts->items;
    int16_t *features = realloc(attempts->features, capacity * (width + 1) * sizeof *features);
    attempts->features = features ? features : attempts->features;
    if (!items || !features)
        return budget_halt(budget, STOP_MEMORY);
    attempts->capacity = capacity;
    return true;
}

static void consider(Reading *reading, Instance instance, GoalAttempts *attempts) {
    Moment *moment = &reading->moment;
    const ModelRule *pattern = instance_model(moment->matcher.program, instance);
    if (pattern->goal == NO_INDEX)
        return;
    GoalAttempt attempt = {.is_held_out = moment->is_held_out, .side = (uint8_t)instance.owner};
    const Point anchor = moment_locate(moment, instance);
    if (!is_attempted(moment) || !follow_goal(reading, instance, &attempt))
        return;
    note_offset(moment, anchor, &attempt);
    if (make_room(attempts, pattern->feature_count, moment->matcher.budget) &&
        moment_read_features(moment, instance, attempts->features + attempts->count * pattern->feature_count))
        attempts->items[attempts->count++] = attempt;
}

/* Without `attempts` it reads only the decision. */
static bool read_moment(Reading *reading, GoalAttempts *attempts, Decisions *decisions, Budget *budget,
                        Error *error) {
    Referee *referee = line_referee(reading->line);
    const Program *program = referee->program;
    Moment *moment = &reading->moment;
    Matcher *matcher = &moment->matcher;
    moment->state = line_state_before(reading->line, reading->ply);
    moment->end_count = move_points(program, line_move(reading->line, reading->ply), moment->ends);
    if (!matcher_open(matcher, referee, moment->state, budget, error))
        return false;
    moment->points = matcher_allocate(matcher, program->board.words, sizeof(Word));
    const Instances found =
        matcher_match(matcher, moment->state, state_mover(program, moment->state), ROLE_PATTERN);
    for (size_t i = 0; attempts && i < found.count && !referee_has_fault(referee); i++)
        consider(reading, found.items[i], &attempts[move_rule(found.items[i].packed)]);
    if (!referee_has_fault(referee))
        decisions_add(decisions, moment, found);
    if (referee_has_fault(referee))
        return referee_take_fault(referee, error);
    return (budget_spend(budget, found.count + 1) && budget->stop == STOP_NONE) ||
           budget_error(budget, error);
}

bool attempts_gather(GoalAttempts *attempts, Decisions *decisions, Line *line, AttemptTerms terms,
                     Budget *budget, Error *error) {
    /* In a game that is cut off, the last goals had no time to be decided. */
    const bool is_over =
        referee_outcome(line_referee(line), line_state(line), DRAWS_APPLIED).result != RESULT_ONGOING;
    Reading reading = {.moment = {.radius = terms.radius, .is_held_out = terms.is_held_out},
                       .line = line,
                       .horizon = terms.horizon};
    bool is_done = true;
    for (; is_done && reading.ply < line_length(line) && reading.ply < terms.length; reading.ply++) {
        const bool has_time = is_over || reading.ply + terms.horizon <= line_length(line);
        is_done = read_moment(&reading, has_time ? attempts : NULL, decisions, budget, error);
        matcher_close(&reading.moment.matcher);
    }
    move_list_free(&reading.moment.features);
    text_free(&reading.goal);
    return is_done;
}

void attempts_free(GoalAttempts *attempts) {
    free(attempts->items);
    free(attempts->features);
    *attempts = (GoalAttempts){0};
}
