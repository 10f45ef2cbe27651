#include "runtime/search/exact/solver.h"

#include <stdlib.h>

#include "runtime/base/threads.h"
#include "runtime/game/state.h"

/* Building is several times quicker a node than searching, and its result is kept for later runs. */
enum { BUILT_NODES_A_SEARCHED_NODE = 256 };

Solver *solver_new(Line *line, const SolveRequest *request, Budget *budget, Error *error) {
    if (line_referee(line)->program->turn_order == TURNS_TOGETHER) {
        error_set(
            error, ERROR_INPUT,
            "a search of moves and replies cannot solve a game with `turns together`: each side chooses "
            "without seeing the other's choice, so the best play may be a mixed strategy");
        return NULL;
    }
    Solver *solver = calloc(1, sizeof *solver);
    if (!solver) {
        error_out_of_memory(error);
        return NULL;
    }
    solver->searches = USE_BOTH;
    solver->last_node = UINT64_MAX;
    solver->started = budget->started;
    const size_t before = budget->memory;
    const bool is_open = prover_open(&solver->prover, line, request->advice, budget);
    solver->held = budget->memory - before;
    solver->endgame = endgame_new(line_referee(line)->game, budget,
                                  request->threads ? request->threads : threads_available());
    if (is_open && solver->endgame)
        return solver;
    budget_halt(budget, STOP_MEMORY);
    budget_error(budget, error);
    solver_free(solver);
    return NULL;
}

/* A budget that is started again forgets the memory that is held. */
static void remind_budget(Solver *solver) {
    Budget *budget = solver->prover.budget;
    if (budget->started != solver->started)
        budget->memory += solver->held;
    solver->started = budget->started;
}

void solver_free(Solver *solver) {
    if (!solver)
        return;
    remind_budget(solver);
    endgame_free(solver->endgame);
    prover_free(&solver->prover);
    free(solver);
}

bool solver_use_tables(Solver *solver, uint64_t most_nodes, Error *error) {
    Prover *prover = &solver->prover;
    if (history_decides(prover->program))
        return error_set(error, ERROR_INPUT, "endgame tables cannot follow this game's rule on repetition");
    const State *state = line_state(prover->line);
    EndgameCost cost;
    EndgameValue value;
    if (!endgame_estimate(solver->endgame, state, most_nodes, &cost, error) ||
        !endgame_solve(solver->endgame, state, &value, error))
        return false;
    prover->endgame = solver->endgame;
    return true;
}

bool solver_consider_tables(Solver *solver, uint64_t searched) {
    Budget *budget = solver->prover.budget;
    uint64_t most_nodes = searched * BUILT_NODES_A_SEARCHED_NODE;
    if (budget->node_limit && budget->nodes + most_nodes > budget->node_limit)
        most_nodes = budget->node_limit > budget->nodes ? budget->node_limit - budget->nodes : 0;
    Error ignored = {0};
    if (budget->stop == STOP_NONE && !solver_use_tables(solver, most_nodes, &ignored) &&
        budget->stop == STOP_MEMORY)
        budget->stop = STOP_NONE;
    return budget->stop == STOP_NONE;
}

static bool settle(Solver *solver, Quest *quests, size_t count, uint32_t enough) {
    return quests_settle(&solver->prover, solver->searches, quests, count, enough, solver->last_node);
}

/* Raises `reached`, which is won, to the greatest margin that is, and sets `missed` to the next. Wide wins
 * are quick to prove and to refute, so the margin doubles before it is bisected. */
static bool find_margin(Solver *solver, Quest *reached, Quest *missed) {
    bool is_bounded = false;
    while (!is_bounded || missed->goal.margin > reached->goal.margin + 1) {
        const int64_t low = reached->goal.margin;
        const int64_t margin = is_bounded ? low + (missed->goal.margin - low) / 2 : 2 * low + 1;
        Quest quest = quest_begin(&solver->prover, (WinGoal){reached->goal.attacker, margin});
        if (!settle(solver, &quest, 1, ANY_LENGTH))
            return false;
        const bool is_won = quest.fact.won_in != FOREVER;
        *(is_won ? reached : missed) = quest;
        is_bounded |= !is_won;
    }
    return true;
}

static void take_length(const Quest *quest, RatedMove *answer) {
    answer->turns = quest->fact.won_in;
    answer->is_shortest = quest_is_exact(quest) && !quest->goal.margin;
}

/* The loser's best move is one that lasts as long as can be. */
static bool take_move(Prover *prover, Quest *quest, RatedMove *answer) {
    const bool delays = answer->value == VALUE_LOSS && quest_is_exact(quest) && quest->fact.safe_for;
    answer->move = delays ? quest_saving_move(prover, quest) : quest_winning_move(prover, quest);
    take_length(quest, answer);
    return answer->move != NO_MOVE;
}

static uint32_t length_wanted(SolverQuestion question) {
    return question.needs_shortest ? 0 : question.within ? question.within : ANY_LENGTH;
}

/* The shortest win is the shortest by any margin, so that length comes before the margin in choosing. */
static bool rate_margin(Solver *solver, SolverQuestion question, Quest reached, RatedMove *answer) {
    Quest missed;
    if (!find_margin(solver, &reached, &missed))
        return false;
    if (!question.needs_shortest) {
        if (!settle(solver, &reached, 1, length_wanted(question)))
            return false;
        const Move move = answer->value == VALUE_WIN ? quest_winning_move(&solver->prover, &reached)
                                                     : quest_saving_move(&solver->prover, &missed);
        if (move == NO_MOVE)
            return false;
        answer->move = move;
        take_length(&reached, answer);
    }
    answer->has_margin = true;
    answer->margin = answer->value == VALUE_WIN ? reached.goal.margin : -reached.goal.margin;
    return true;
}

static RatedMove rate_outcome(const Prover *prover, Outcome outcome, int mover) {
    const bool is_lost = outcome.result == RESULT_WIN && outcome.winner != mover;
    return (RatedMove){.move = NO_MOVE,
                       .value = outcome.result == RESULT_DRAW ? VALUE_DRAW
                                : is_lost                     ? VALUE_LOSS
                                                              : VALUE_WIN,
                       .is_shortest = true,
                       .has_margin = prover->has_margins,
                       .margin = is_lost ? -outcome.margin : outcome.margin};
}

bool solver_rate(Solver *solver, SolverQuestion question, RatedMove *answer) {
    Prover *prover = &solver->prover;
    const int mover = state_mover(prover->program, line_state(prover->line));
    const Outcome outcome = prover_outcome(prover);
    *answer = (RatedMove){.move = NO_MOVE, .value = VALUE_UNKNOWN};
    prover->table.forgotten = 0;
    prover->budget->activity = "searching";
    if (referee_has_fault(prover->referee))
        return false;
    if (outcome.result != RESULT_ONGOING) {
        *answer = rate_outcome(prover, outcome, mover);
        return true;
    }

    Quest quests[] = {quest_begin(prover, (WinGoal){.attacker = mover}),
                      quest_begin(prover, (WinGoal){.attacker = !mover})};
    const bool is_settled = settle(solver, quests, SIDE_COUNT, length_wanted(question));
    Quest *won = quests[0].fact.won_in != FOREVER   ? &quests[0]
                 : quests[1].fact.won_in != FOREVER ? &quests[1]
                                                    : NULL;
    if (!won) {
        if (!is_settled)
            return false;
        *answer =
            (RatedMove){quest_saving_move(prover, &quests[1]), VALUE_DRAW, .has_margin = prover->has_margins};
        return answer->move != NO_MOVE;
    }
    answer->value = won == quests ? VALUE_WIN : VALUE_LOSS;
    if (!take_move(prover, won, answer) || !is_settled)
        return false;
    return !question.needs_margin || !prover->has_margins || rate_margin(solver, question, *won, answer);
}

static bool rate_in_spells(Solver *solver, SolverQuestion question, RatedMove *answer) {
    const Prover *prover = &solver->prover;
    for (uint64_t spell = FIRST_SEARCH_SPELL;; spell *= 2) {
        solver->last_node = prover->budget->nodes + spell;
        if (solver_rate(solver, question, answer))
            return true;
        if (prover_is_stopped(prover) || (prover->has_cycles && !solver_consider_tables(solver, 2 * spell)))
            return false;
    }
}

bool solver_ask(Solver *solver, SolverQuestion question, RatedMove *answer, Error *error) {
    const Budget *budget = solver->prover.budget;
    remind_budget(solver);
    const size_t before = budget->memory;
    const bool is_rated = rate_in_spells(solver, question, answer);
    solver->held += budget->memory - before;
    return is_rated || prover_error(&solver->prover, error);
}
