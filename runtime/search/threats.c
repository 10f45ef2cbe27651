#include "runtime/search/threats.h"

#include <stdlib.h>

#include "runtime/game/history.h"
#include "runtime/game/state.h"
#include "runtime/goals/lambda.h"
#include "runtime/search/certificate.h"
#include "runtime/search/solution.h"

enum {
    FIRST_EFFORT = 1 << 12,
    GREATEST_EFFORT = 1 << 30,
    LOSS_SHARE = 4,   /* the part of the effort that goes to the other side's win */
    HINTED_SHARE = 6, /* the part of an agent's budget, with and without hints */
    PLAIN_SHARE = 40,
    AGENT_ORDER = 3,
    AGENT_EFFORT = 1 << 22,
};

bool threats_are_hinted(const Program *program) {
    for (const GoalRule *goal = program->goals; goal < program->goals + program->goal_count; goal++)
        if (strcmp(goal->signature.name, "win") == 0)
            return goal->has_needs || goal->has_tries;
    return false;
}

Lambda *threats_search(Line *line, int side, Budget *budget, Error *error) {
    Goal goal;
    if (!goal_read(&goal, line_referee(line), line_state(line), side, "win", error))
        return NULL;
    return lambda_new(line, &goal, ZONES_REPLAYED, budget, error);
}

/* Plays the known moves, and then the proof to its end against the first legal replies. */
static bool trace(Lambda *lambda, int winner, const MoveList *known, Line *line, Solution *solution,
                  Error *error) {
    Referee *referee = line_referee(line);
    MoveList legal = {0};
    const uint64_t first_turn = line_turns(line);
    bool is_played = true;
    for (size_t i = 0; is_played && solution_line_may_grow(solution, line, first_turn); i++) {
        legal.count = 0;
        if (!referee_moves(referee, line_state(line), &legal))
            break;
        Move move = i < known->count ? known->moves[i] : legal.moves[0];
        if (i >= known->count && state_mover(referee->program, line_state(line)) == winner)
            is_played = lambda_follow(lambda, &move, error);
        if (move == NO_MOVE || claim_outcome(line).result != RESULT_ONGOING)
            break;
        is_played = is_played && solution_play(solution, line, move, error);
    }
    solution_take_back(solution, line);
    move_list_free(&legal);
    return is_played;
}

/* Begins a solution in which every move has the same value. */
static bool begin_solution(Solution *solution, Line *line, Value value, Value of_each, Error *error) {
    MoveList legal = {0};
    const size_t count = referee_moves(line_referee(line), line_state(line), &legal);
    solution_free(solution);
    *solution = (Solution){.value = value,
                           .is_proved = true,
                           .method = THREATS_METHOD,
                           .moves = calloc(count + 1, sizeof(RatedMove))};
    for (; solution->moves && solution->move_count < count; solution->move_count++)
        solution->moves[solution->move_count] =
            (RatedMove){.move = legal.moves[solution->move_count], .value = of_each};
    move_list_free(&legal);
    return solution->moves || error_out_of_memory(error);
}

static bool try_win(Lambda *lambda, Line *line, uint64_t effort, Solution *solution, Error *error) {
    const int mover = state_mover(line_referee(line)->program, line_state(line));
    Obtainment answer;
    bool is_done = lambda_obtain(
        lambda, (ObtainRequest){.order = NO_ORDER, .effort = effort, .is_hasty = true}, &answer, error);
    if (is_done && answer.result == OBTAIN_OBTAINED && answer.moves.count) {
        is_done = begin_solution(solution, line, VALUE_WIN, VALUE_UNKNOWN, error) &&
                  trace(lambda, mover, &answer.line, line, solution, error);
        solution->turns = answer.plies;
        if (is_done)
            solution->moves[0] =
                (RatedMove){.move = answer.moves.moves[0], .value = VALUE_WIN, .turns = answer.plies};
    }
    obtainment_free(&answer);
    return is_done;
}

static bool try_loss(Lambda *lambda, Line *line, uint64_t effort, Solution *solution, Error *error) {
    const int mover = state_mover(line_referee(line)->program, line_state(line));
    Avoidance answer;
    bool is_done = lambda_avoid(lambda, (AvoidRequest){.order = NO_ORDER, .effort = effort}, &answer, error);
    if (is_done && answer.result == AVOID_LOST && answer.count) {
        is_done = begin_solution(solution, line, VALUE_LOSS, VALUE_LOSS, error);
        for (size_t i = 0; is_done && i < answer.count && i < solution->move_count; i++) {
            const uint32_t turns = answer.defences[i].plies + 1;
            solution->moves[i] =
                (RatedMove){.move = answer.defences[i].move, .value = VALUE_LOSS, .turns = turns};
            solution->turns = turns > solution->turns ? turns : solution->turns;
        }
        is_done = is_done &&
                  trace(lambda, !mover, &(MoveList){&answer.defences[0].move, 1, 1}, line, solution, error);
    }
    avoidance_free(&answer);
    return is_done;
}

bool threats_solve(Threats *threats, Line *line, Budget *budget, uint64_t effort, Solution *solution,
                   Error *error) {
    const int mover = state_mover(line_referee(line)->program, line_state(line));
    for (int side = 0; side < SIDE_COUNT; side++) {
        if (!threats->searches[side])
            threats->searches[side] = threats_search(line, side, budget, error);
        if (!threats->searches[side])
            return false;
    }
    return try_win(threats->searches[mover], line, effort, solution, error) &&
           (solution->value == VALUE_WIN ||
            try_loss(threats->searches[!mover], line, effort / LOSS_SHARE + 1, solution, error));
}

void threats_free(Threats *threats) {
    for (int side = 0; side < SIDE_COUNT; side++)
        lambda_free(threats->searches[side]);
    *threats = (Threats){0};
}

bool solve_lambda(Line *line, const SolveRequest *request, Budget *budget, Solution *solution, Error *error) {
    *solution = (Solution){.value = VALUE_UNKNOWN};
    if (request->needs_every_move || request->needs_shortest)
        return error_set(error, ERROR_USAGE,
                         "lambda search gives one proof, and so takes neither --all nor --shortest");
    if (claim_outcome(line).result != RESULT_ONGOING)
        return solve_alphabeta(line, request, budget, solution, error);
    Threats threats = {0};
    bool is_going = true;
    for (uint64_t effort = FIRST_EFFORT; is_going && solution->value == VALUE_UNKNOWN; effort *= 2) {
        const uint64_t before = budget->nodes;
        is_going = threats_solve(&threats, line, budget, effort, solution, error);
        /* Both searches have come to their ends if so little of the effort was used. */
        if (is_going && solution->value == VALUE_UNKNOWN && effort >= GREATEST_EFFORT &&
            budget->nodes - before < effort)
            is_going = error_set(error, ERROR_BUDGET,
                                 "threats win for neither side; another --method can prove a draw");
    }
    threats_free(&threats);
    return is_going;
}

/* Each search may find another proof, and where states recur these might lead round in a circle. */
static bool makes_progress(Line *line, Move move) {
    const Program *program = line_referee(line)->program;
    Error error;
    if (!line_play(line, move, &error))
        return false;
    bool is_new = true;
    for (size_t i = 0; i < line_length(line); i++)
        is_new &= !state_equal(program, line_state_before(line, i), line_state(line));
    line_undo(line);
    return is_new;
}

/* A win by a score is left to the agent, which plays for the greatest margin. */
static bool ends_in_plain_win(Line *line, const MoveList *moves) {
    const size_t length = line_length(line);
    Error error;
    for (size_t i = 0; i < moves->count && line_play(line, moves->moves[i], &error); i++)
        continue;
    const Outcome outcome = claim_outcome(line);
    while (line_length(line) > length)
        line_undo(line);
    return outcome.result == RESULT_WIN && !outcome.margin;
}

/* A proof sets the draws by history aside, so it is followed only while they are far off. */
static bool is_clear_of_draws(const Line *line, const Obtainment *answer) {
    const Program *program = line_referee(line)->program;
    if (program->repetition != REPETITION_DRAWS && program->quiet_field == NO_INDEX)
        return true;
    return answer->plies == 1 ||
           (program->quiet_field != NO_INDEX &&
            state_integer(line_state(line), &program->fields[program->quiet_field], 0) <= 1);
}

/* The rules are asked about the state as it would be if every turn of the proof were quiet. */
static bool outlasts_quiet_turns(const Line *line, uint32_t turns) {
    Referee *referee = line_referee(line);
    const Program *program = referee->program;
    if (program->quiet_field == NO_INDEX)
        return true;
    State *state = state_new(program, 1);
    if (!state)
        return false;
    const Field *quiet = &program->fields[program->quiet_field];
    const int64_t most = state_integer(line_state(line), quiet, 0) + turns - 1;
    state_copy(program, state, line_state(line));
    state_put_integer(state, quiet, 0, most);
    const bool outlasts = most <= quiet->domain.high && !state_is_mid_turn(program, state) &&
                          referee_outcome(referee, state, DRAWS_APPLIED).result == RESULT_ONGOING;
    free(state);
    return outlasts;
}

static bool compares_whole_states(const Program *program) {
    for (const Field *field = program->fields; field < program->fields + program->field_count; field++)
        if (!field->is_compared && field->role != FIELD_QUIET && field->role != FIELD_TURN)
            return false;
    return true;
}

/* The quickest win comes to no state twice, so it is enough that each earlier one may come once more. */
static bool outlasts_repetition(const Line *line) {
    Referee *referee = line_referee(line);
    if (referee->program->repetition != REPETITION_DRAWS)
        return true;
    History *history = referee->machine.history;
    const size_t length = history_length(history);
    bool outlasts = compares_whole_states(referee->program);
    for (size_t i = 0; outlasts && i <= line_length(line); i++) {
        const State *state = line_state_before(line, i);
        outlasts = history_push(history, state) &&
                   referee_outcome(referee, state, DRAWS_APPLIED).result == RESULT_ONGOING;
        history_cut(history, length);
    }
    return outlasts;
}

static bool adopt_proof(const Line *line, const Obtainment *answer, Choice *choice) {
    const int mover = state_mover(line_referee(line)->program, line_state(line));
    choice->is_proved =
        answer->plies == 1 || (outlasts_quiet_turns(line, answer->plies) && outlasts_repetition(line));
    choice->length = answer->plies;
    choice->outcome = (Outcome){.result = RESULT_WIN, .winner = mover};
    text_format(&choice->reason, "%s: it wins by threats of order %d, in at most %u %s%s",
                choice->is_proved ? "proved" : "expected", answer->order, answer->plies,
                answer->plies == 1 ? "ply" : "plies", choice->is_proved ? "" : ", unless a draw comes first");
    for (size_t i = 0; i < answer->line.count; i++)
        if (!choice_add(choice, answer->line.moves[i]))
            return false;
    return true;
}

bool threats_choose(Line *line, Budget *budget, Choice *choice, Error *error) {
    const Program *program = line_referee(line)->program;
    if (program->turn_order != TURNS_ALTERNATE)
        return true;
    const unsigned share = threats_are_hinted(program) ? HINTED_SHARE : PLAIN_SHARE;
    const int mover = state_mover(program, line_state(line));
    Budget part = {.time_limit = budget->time_limit / share,
                   .node_limit = budget->node_limit ? budget->node_limit / share + 1 : AGENT_EFFORT,
                   .memory_limit = budget->memory_limit / share,
                   .interrupted = budget->interrupted,
                   .clock = budget->clock};
    budget_start(&part);
    Lambda *lambda = threats_search(line, mover, &part, error);
    Obtainment answer = {0};
    bool is_done = lambda && (lambda_obtain(lambda, (ObtainRequest){.order = AGENT_ORDER}, &answer, error) ||
                              error->kind == ERROR_BUDGET);
    if (is_done)
        error->kind = ERROR_NONE;
    if (is_done && answer.result == OBTAIN_OBTAINED && answer.moves.count &&
        is_clear_of_draws(line, &answer) && ends_in_plain_win(line, &answer.line) &&
        makes_progress(line, answer.moves.moves[0]))
        is_done = adopt_proof(line, &answer, choice) || error_out_of_memory(error);
    obtainment_free(&answer);
    lambda_free(lambda);
    budget_spend(budget, part.nodes);
    return is_done;
}
