#include "runtime/goals/strategic/attempts.h"

#include <stdlib.h>

#include "runtime/game/state.h"
#include "runtime/goals/goal.h"
#include "runtime/goals/points.h"

enum { FIRST_CAPACITY = 1024 };

/* One position of a line. */
typedef struct {
    Matcher matcher;
    Line *line;
    size_t ply;
    AttemptTerms terms;
    const State *state;
    Point ends[2]; /* of the move that was played */
    uint32_t end_count;
    Word *points; /* scratch, as are the next two */
    MoveList features;
    Text goal;
} Moment;

static int64_t distance_between(const Board *board, Point one, Point other) {
    int64_t distance = board->dimensions || one == other ? 0 : 1;
    for (uint32_t axis = 0; axis < board->dimensions; axis++) {
        const int64_t gap = abs(board_coordinate(board, one, axis) - board_coordinate(board, other, axis));
        distance = gap > distance ? gap : distance;
    }
    return distance;
}

/* Sets the scratch points to its arguments and what it changes. Returns the first argument that is a point.
 */
static Point locate(Moment *moment, Instance instance) {
    Matcher *matcher = &moment->matcher;
    const Board *board = &matcher->program->board;
    const Rule *signature = &instance_model(matcher->program, instance)->signature;
    Point anchor = NOWHERE;
    set_clear(moment->points, board->words);
    for (uint32_t i = signature->parameter_count; i-- > 0;) {
        const int64_t value = move_argument(instance.packed, &signature->parameters[i]);
        if (signature->parameters[i].domain.type == DOMAIN_POINT &&
            set_has(board->points, value, board->words)) {
            anchor = (Point)value;
            set_add(moment->points, anchor);
        }
    }
    instance_predict(matcher, moment->state, instance, matcher->spare);
    states_add_changes(matcher, moment->state, matcher->spare, moment->points);
    return anchor;
}

static bool is_attempted(const Moment *moment) {
    const Board *board = &moment->matcher.program->board;
    SET_FOR_EACH (point, moment->points, board->words)
        for (uint32_t i = 0; i < moment->end_count; i++)
            if (distance_between(board, point, moment->ends[i]) <= moment->terms.radius)
                return true;
    return !set_any(moment->points, board->words);
}

/* Follows the line until the goal is decided. Returns false if there was nothing to attempt. */
static bool follow_goal(Moment *moment, Instance instance, GoalAttempt *attempt) {
    const Matcher *matcher = &moment->matcher;
    Goal goal;
    Error misfit;
    text_cut(&moment->goal, 0);
    if (!instance_write_goal(matcher, moment->state, instance, &moment->goal) ||
        !goal_read(&goal, matcher->referee, moment->state, instance.owner, text_string(&moment->goal),
                   &misfit))
        return false;
    const size_t length = line_length(moment->line);
    Latches latches = 0;
    int64_t tested = 0;
    size_t ply = moment->ply;
    for (; ply <= length && ply - moment->ply <= moment->terms.horizon && tested >= 0; ply++) {
        const State *state = line_state_before(moment->line, ply);
        const Outcome outcome = ply < length ? (Outcome){.result = RESULT_ONGOING}
                                             : referee_outcome(matcher->referee, state, DRAWS_SET_ASIDE);
        tested = goal_test(&goal, matcher->referee, state, outcome, NO_ORDER, &latches);
    }
    attempt->succeeded = (tested == TESTED_ACHIEVED) != goal.is_reversed;
    if (attempt->succeeded) {
        const int64_t change =
            matcher_evaluate(matcher, line_state_before(moment->line, ply - 1), instance.owner) -
            matcher_evaluate(matcher, moment->state, instance.owner);
        attempt->change = (int32_t)clamped(change, LARGEST_CHANGE);
    }
    return ply - 1 > moment->ply;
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

static void consider(Moment *moment, Instance instance, GoalAttempts *attempts) {
    const uint32_t width = instance_model(moment->matcher.program, instance)->feature_count;
    GoalAttempt attempt = {.is_held_out = moment->terms.is_held_out, .side = (uint8_t)instance.owner};
    const Point anchor = locate(moment, instance);
    if (!is_attempted(moment) || !follow_goal(moment, instance, &attempt))
        return;
    note_offset(moment, anchor, &attempt);
    moment->features.count = 0;
    matcher_ask(&moment->matcher, moment->state, instance, QUERY_FEATURES, &moment->features);
    if (moment->features.count != width || !make_room(attempts, width, moment->matcher.budget))
        return;
    for (uint32_t i = 0; i < width; i++)
        attempts->features[attempts->count * width + i] =
            (int16_t)clamped(moment->features.moves[i], LARGEST_FEATURE);
    attempts->items[attempts->count++] = attempt;
}

static bool read_moment(Moment *moment, GoalAttempts *attempts, Budget *budget, Error *error) {
    Referee *referee = line_referee(moment->line);
    const Program *program = referee->program;
    Matcher *matcher = &moment->matcher;
    moment->state = line_state_before(moment->line, moment->ply);
    moment->end_count = move_points(program, line_move(moment->line, moment->ply), moment->ends);
    if (!matcher_open(matcher, referee, moment->state, budget, error))
        return false;
    moment->points = matcher_allocate(matcher, program->board.words, sizeof(Word));
    const Instances found =
        matcher_match(matcher, moment->state, state_mover(program, moment->state), ROLE_PATTERN);
    for (size_t i = 0; i < found.count && !referee_has_fault(referee); i++)
        consider(moment, found.items[i], &attempts[move_rule(found.items[i].packed)]);
    if (referee_has_fault(referee))
        return referee_take_fault(referee, error);
    return (budget_spend(budget, found.count + 1) && budget->stop == STOP_NONE) ||
           budget_error(budget, error);
}

bool attempts_gather(GoalAttempts *attempts, Line *line, AttemptTerms terms, Budget *budget, Error *error) {
    /* In a game that is cut off, the last goals had no time to be decided. */
    const bool is_over =
        referee_outcome(line_referee(line), line_state(line), DRAWS_APPLIED).result != RESULT_ONGOING;
    const size_t needed = is_over ? 1 : terms.horizon;
    Moment moment = {.line = line, .terms = terms};
    bool is_done = true;
    for (; is_done && moment.ply + needed <= line_length(line); moment.ply++) {
        is_done = read_moment(&moment, attempts, budget, error);
        matcher_close(&moment.matcher);
    }
    move_list_free(&moment.features);
    text_free(&moment.goal);
    return is_done;
}

void attempts_free(GoalAttempts *attempts) {
    free(attempts->items);
    free(attempts->features);
    *attempts = (GoalAttempts){0};
}
