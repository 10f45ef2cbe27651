/* The choice of a method. Endgame tables that are at hand come first, and then a small game is solved whole.
 * Otherwise the position is searched, and where states recur, which a search is slow to prove drawn, a method
 * that lists every state takes over once the search has cost a fair part of what that will. */
#include "runtime/search/exact/extent.h"
#include "runtime/search/exact/keeper.h"
#include "runtime/search/exact/solver.h"
#include "runtime/search/threats.h"

enum {
    SMALL_GAME_STATES = 1 << 20,
    SMALL_GAME_NODES = 1 << 22,
    STATES_A_SEARCHED_NODE = 4,
    BYTES_A_STATE = 64,
    MOST_NODES_A_STATE = 1024, /* beyond these, listing stops: the estimate was too low */
    UNDERESTIMATE = 64,
    THREAT_SPELL = 1 << 20, /* the longest spell in which lambda search has the greater share */
    THREAT_SHARE = 16,
};

typedef struct {
    Line *line;
    const SolveRequest *request;
    Budget *budget;
    Solution *solution;
    Error *error;
} Task;

typedef enum { ENDED_SOLVED, ENDED_FAILED, GOES_ON } Progress;

static void resume(const Task *task) {
    task->budget->stop = STOP_NONE;
    task->error->kind = ERROR_NONE;
}

/* Too little memory, or more than `most_nodes`, only means that another method must be tried. */
static Progress try_retrograde(const Task *task, uint64_t most_nodes) {
    Budget *budget = task->budget;
    const uint64_t limit = budget->node_limit;
    const bool is_capped = !limit || budget->nodes + most_nodes < limit;
    if (is_capped)
        budget->node_limit = budget->nodes + most_nodes;
    Solution solution;
    const bool is_solved = solve_retrograde(task->line, task->request, budget, &solution, task->error);
    budget->node_limit = limit;
    solution.method = "retrograde";
    if (solution.value != VALUE_UNKNOWN) {
        solution_free(task->solution);
        *task->solution = solution;
    } else {
        solution_free(&solution);
    }
    if (is_solved)
        return ENDED_SOLVED;
    if (task->error->kind != ERROR_BUDGET ||
        !(budget->stop == STOP_MEMORY || (budget->stop == STOP_NODES && is_capped)))
        return ENDED_FAILED;
    resume(task);
    return GOES_ON;
}

static Progress try_search(const Task *task, Solver *solver, uint64_t nodes) {
    solver->last_node = nodes < UINT64_MAX - task->budget->nodes ? task->budget->nodes + nodes : UINT64_MAX;
    if (solver_solve(solver, task->request, task->solution, task->error))
        return ENDED_SOLVED;
    return task->error->kind == ERROR_NONE ? GOES_ON : ENDED_FAILED;
}

/* Lambda search goes first in a game whose hints show that threats decide it, and has a brief try in any
 * other. */
static uint64_t threat_effort(const Program *program, uint64_t spell) {
    if (threats_are_hinted(program))
        return spell <= THREAT_SPELL ? 4 * spell : spell / THREAT_SHARE;
    return spell > FIRST_SEARCH_SPELL && spell <= 4 * (uint64_t)THREAT_SPELL ? spell / THREAT_SHARE : 0;
}

static Progress try_threats(const Task *task, Threats *threats, const Solver *solver, uint64_t spell) {
    const Program *program = line_referee(task->line)->program;
    const uint64_t effort = threat_effort(program, spell);
    if (!effort || task->request->needs_every_move || task->request->needs_shortest ||
        solver->prover.has_margins || solver->prover.endgame || program->turn_order == TURNS_TOGETHER)
        return GOES_ON;
    if (threats_solve(threats, task->line, task->budget, effort, task->solution, task->error))
        return task->solution->value == VALUE_UNKNOWN ? GOES_ON : ENDED_SOLVED;
    if (task->budget->stop != STOP_MEMORY)
        return ENDED_FAILED;
    threats_free(threats);
    resume(task);
    return GOES_ON;
}

static bool fits(const Budget *budget, double states) {
    return states * BYTES_A_STATE <=
           (double)(budget->memory_limit ? budget->memory_limit : budget_safe_memory());
}

static Progress search_or_list(const Task *task, Solver *solver, Threats *threats, Extent extent) {
    const Prover *prover = &solver->prover;
    Progress progress = GOES_ON;
    for (uint64_t spell = FIRST_SEARCH_SPELL; progress == GOES_ON; spell *= 2) {
        progress = try_threats(task, threats, solver, spell);
        if (progress == GOES_ON)
            progress = try_search(task, solver, spell);
        if (progress != GOES_ON || !prover->has_cycles || prover->endgame)
            continue;
        const uint64_t searched = 2 * spell;
        if (!solver_consider_tables(solver, searched)) {
            budget_error(task->budget, task->error);
            return ENDED_FAILED;
        }
        if (fits(task->budget, extent.states) && !prover->endgame && !prover->has_margins &&
            extent.states <= (double)searched * STATES_A_SEARCHED_NODE) {
            progress = try_retrograde(task, (uint64_t)extent.states * MOST_NODES_A_STATE);
            extent.states *= UNDERESTIMATE;
        }
    }
    return progress;
}

/* Only a search follows a rule that looks at the history, or finds a margin. */
static Progress choose(const Task *task, Solver *solver) {
    Referee *referee = line_referee(task->line);
    Prover *prover = &solver->prover;
    if (history_decides(referee->program))
        return try_search(task, solver, UINT64_MAX);
    const Extent extent = extent_estimate(referee, line_state(task->line), task->budget);
    prover->has_margins |= extent.has_margins;
    solver_consider_tables(solver, 0);
    Progress progress = GOES_ON;
    if (extent.states <= SMALL_GAME_STATES && !extent.has_margins && !prover->endgame)
        progress = try_retrograde(task, SMALL_GAME_NODES);
    Threats threats = {0};
    if (progress == GOES_ON)
        progress = search_or_list(task, solver, &threats, extent);
    threats_free(&threats);
    return progress;
}

bool solve_auto(Line *line, const SolveRequest *request, Budget *budget, Solution *solution, Error *error) {
    const Task task = {line, request, budget, solution, error};
    *solution = (Solution){.value = VALUE_UNKNOWN};
    error->kind = ERROR_NONE;
    Solver *solver = solver_new(line, request, budget, error);
    if (!solver)
        return false;
    Keeper keeper;
    bool is_done =
        keeper_begin(&keeper, &solver->prover, request, error) && choose(&task, solver) == ENDED_SOLVED;
    is_done = keeper_end(&solver->prover, is_done, error);
    solver_free(solver);
    return is_done;
}
