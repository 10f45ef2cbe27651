/* A whole solution from a solver's answers: the value, the other moves, and the line of best play. */
#include <stdlib.h>

#include "runtime/game/state.h"
#include "runtime/search/exact/keeper.h"
#include "runtime/search/exact/solver.h"
#include "runtime/search/solution.h"

/* One hard move must not hold up the rest, so all are tried with so many nodes, and then with more. */
enum { FIRST_PATIENCE = 1 << 20, PATIENCE_GROWTH = 4 };

static SolverQuestion question_of(const SolveRequest *request) {
    return (SolverQuestion){.needs_shortest = request->needs_shortest, .needs_margin = true};
}

static void take_answer(Solver *solver, const RatedMove *answer, Solution *solution) {
    static const char *const names[] = {
        [USE_ALPHABETA] = "alphabeta", [USE_PROOF_NUMBERS] = "pns", [USE_BOTH] = "search"};
    Prover *prover = &solver->prover;
    solution->method = prover->endgame ? "tables" : names[solver->searches];
    solution->value = answer->value;
    solution->is_proved = answer->value != VALUE_UNKNOWN;
    solution->is_shortest = answer->is_shortest;
    solution->turns = answer->turns;
    solution->has_margin = answer->has_margin;
    solution->margin = answer->margin;
    if (answer->value != VALUE_UNKNOWN)
        return;
    const int mover = state_mover(prover->program, line_state(prover->line));
    const uint32_t unwon = prover_known(prover, (WinGoal){.attacker = mover}).safe_for;
    const uint32_t unlost = prover_known(prover, (WinGoal){.attacker = !mover}).safe_for;
    solution->cannot_win = unwon == FOREVER;
    solution->cannot_lose = unlost == FOREVER;
    solution->open_turns = unwon < unlost ? unwon : unlost;
}

/* In a lost position every move loses, and no later than the best. */
static bool list_moves(Prover *prover, const RatedMove *answer, Solution *solution) {
    MoveList legal = {0};
    const bool is_over = answer->value != VALUE_UNKNOWN && answer->move == NO_MOVE &&
                         prover_outcome(prover).result != RESULT_ONGOING;
    const size_t count = is_over ? 0 : referee_moves(prover->referee, line_state(prover->line), &legal);
    solution->moves = calloc(count + 1, sizeof *solution->moves);
    solution->move_count = solution->moves ? count : 0;
    for (size_t i = 0; i < solution->move_count; i++) {
        const bool is_lost = answer->value == VALUE_LOSS;
        const RatedMove other = {legal.moves[i], is_lost ? VALUE_LOSS : VALUE_UNKNOWN,
                                 .turns = is_lost ? answer->turns : 0};
        solution->moves[i] = legal.moves[i] == answer->move ? *answer : other;
    }
    move_list_free(&legal);
    return solution->moves != NULL;
}

/* Returns the rating of a move from that of the position after it, where the line stands. */
static RatedMove rating_before(const Line *line, RatedMove rated) {
    const Program *program = line_referee(line)->program;
    const size_t last = line_length(line) - 1;
    rated.move = line_move(line, last);
    if (rated.value != VALUE_WIN && rated.value != VALUE_LOSS)
        return rated;
    rated.turns += !state_is_mid_turn(program, line_state(line));
    if (state_mover(program, line_state(line)) != state_mover(program, line_state_before(line, last))) {
        rated.value = rated.value == VALUE_WIN ? VALUE_LOSS : VALUE_WIN;
        rated.margin = -rated.margin;
    }
    return rated;
}

/* Returns false on an error. `*is_done` says whether the nodes were enough. */
static bool rate_move(Solver *solver, const SolveRequest *request, RatedMove *rated, bool *is_done,
                      Error *error) {
    Prover *prover = &solver->prover;
    if (!line_play(prover->line, rated->move, error))
        return false;
    RatedMove answer;
    *is_done = solver_rate(solver, question_of(request), &answer);
    if (answer.value != VALUE_UNKNOWN)
        *rated = rating_before(prover->line, answer);
    const bool is_sound = *is_done || !prover_is_stopped(prover) || prover_error(prover, error);
    line_undo(prover->line);
    return is_sound;
}

static bool rate_every_move(Solver *solver, const SolveRequest *request, Solution *solution, Error *error) {
    const Budget *budget = solver->prover.budget;
    const uint64_t last_node = solver->last_node;
    bool is_sound = true;
    size_t done = 0;
    for (uint64_t patience = FIRST_PATIENCE;
         is_sound && done < solution->move_count && budget->nodes < last_node; patience *= PATIENCE_GROWTH) {
        for (size_t i = done; is_sound && i < solution->move_count && budget->nodes < last_node; i++) {
            solver->last_node = patience < last_node - budget->nodes ? budget->nodes + patience : last_node;
            RatedMove rated = solution->moves[i];
            bool is_done = false;
            is_sound = rate_move(solver, request, &rated, &is_done, error);
            const size_t place = is_done ? done++ : i;
            solution->moves[i] = solution->moves[place];
            solution->moves[place] = rated;
        }
    }
    solver->last_node = last_node;
    return is_sound && done == solution->move_count;
}

/* The value stands without the line, so if the budget runs out here the line is only cut short. */
static bool play_best_line(Solver *solver, const SolveRequest *request, RatedMove answer, Solution *solution,
                           Error *error) {
    Prover *prover = &solver->prover;
    Line *line = prover->line;
    const uint64_t first_turn = line_turns(line);
    SolverQuestion question = question_of(request);
    solver->last_node = UINT64_MAX;
    while (answer.move != NO_MOVE && solution_line_may_grow(solution, line, first_turn)) {
        if (!solution_play(solution, line, answer.move, error))
            return false;
        question.within =
            answer.turns ? answer.turns - !state_is_mid_turn(prover->program, line_state(line)) : 0;
        if (prover_is_stopped(prover) || !solver_rate(solver, question, &answer))
            return !referee_has_fault(prover->referee) || prover_error(prover, error);
    }
    return true;
}

bool solver_solve(Solver *solver, const SolveRequest *request, Solution *solution, Error *error) {
    Prover *prover = &solver->prover;
    solution_free(solution);
    RatedMove answer;
    bool is_done = solver_rate(solver, question_of(request), &answer);
    if (!is_done && prover_is_stopped(prover) && !prover_error(prover, error) && error->kind != ERROR_BUDGET)
        return false;
    take_answer(solver, &answer, solution);
    if (!list_moves(prover, &answer, solution))
        return error_out_of_memory(error);
    is_done = is_done && (!request->needs_every_move || rate_every_move(solver, request, solution, error));
    solution_sort_moves(solution->moves, solution->move_count);
    const bool is_sound = error->kind == ERROR_NONE || error->kind == ERROR_BUDGET;
    is_done &= is_sound && play_best_line(solver, request, answer, solution, error);
    solution_take_back(solution, prover->line);
    return is_done;
}

static bool solve_by(Searches searches, bool needs_tables, Line *line, const SolveRequest *request,
                     Budget *budget, Solution *solution, Error *error) {
    *solution = (Solution){.value = VALUE_UNKNOWN};
    error->kind = ERROR_NONE;
    Solver *solver = solver_new(line, request, budget, error);
    if (!solver)
        return false;
    solver->searches = searches;
    Keeper keeper;
    bool is_done = keeper_begin(&keeper, &solver->prover, request, error) &&
                   (!needs_tables || solver_use_tables(solver, UINT64_MAX, error)) &&
                   solver_solve(solver, request, solution, error);
    is_done = keeper_end(&solver->prover, is_done, error);
    solver_free(solver);
    return is_done;
}

bool solve_alphabeta(Line *line, const SolveRequest *request, Budget *budget, Solution *solution,
                     Error *error) {
    return solve_by(USE_ALPHABETA, false, line, request, budget, solution, error);
}

bool solve_pns(Line *line, const SolveRequest *request, Budget *budget, Solution *solution, Error *error) {
    return solve_by(USE_PROOF_NUMBERS, false, line, request, budget, solution, error);
}

bool solve_tables(Line *line, const SolveRequest *request, Budget *budget, Solution *solution, Error *error) {
    return solve_by(USE_ALPHABETA, true, line, request, budget, solution, error);
}
