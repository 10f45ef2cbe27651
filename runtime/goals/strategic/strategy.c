#include "runtime/goals/strategic/strategy.h"

#include "runtime/search/agent.h"

extern const AgentKind agent_alphabeta, agent_mcts;

bool strategy_suits(const Program *program, Error *error) {
    if (program->turn_order == TURNS_TOGETHER)
        return error_set(error, ERROR_INPUT,
                         "strategic search needs the sides to take turns, and here they move together");
    for (uint32_t i = 0; i < program->model_count; i++)
        if (program->models[i].role == ROLE_MODEL)
            return true;
    return error_set(
        error, ERROR_INPUT,
        "%s has no modeling rules: declare a `model`, or import the rules that `abg learn` writes",
        program->title);
}

bool strategy_choose(Matcher *matcher, Line *line, StrategyRequest request, StrategicChoice *strategy,
                     Error *error) {
    *strategy =
        (StrategicChoice){.ranking = ranking_make(matcher, line_state(line), request.depth, request.width)};
    strategy->verdicts = matcher_allocate(matcher, strategy->ranking.count, sizeof(Verdict));
    if (referee_has_fault(matcher->referee))
        return line_take_fault(line, error);
    for (; strategy->dropped < strategy->ranking.count; strategy->dropped++) {
        const RankedGoal *prospect = &strategy->ranking.prospects[strategy->dropped];
        Verdict *verdict = &strategy->verdicts[strategy->dropped];
        if (!tactics_verify(matcher, line, prospect->instance, request.effort, verdict, error))
            return false;
        if (verdict_holds(*verdict)) {
            strategy->theme = prospect;
            break;
        }
    }
    return true;
}

Move strategy_fall_back(Line *line, Budget *budget, Error *error) {
    enum { USUAL_NODES = 20000 };
    static const double LEAST_SECONDS = 0.001;
    static const double USUAL_SECONDS = 0.5;
    const Referee *referee = line_referee(line);
    const double seconds = budget->time_limit - budget_seconds(budget);
    AgentSetup setup = {
        .game = referee->game, .threads = 1, .nodes = USUAL_NODES, .memory = budget->memory_limit};
    if (budget->time_limit <= 0 && !budget->node_limit)
        setup.seconds = USUAL_SECONDS;
    if (budget->time_limit > 0)
        setup.seconds = seconds > LEAST_SECONDS ? seconds : LEAST_SECONDS;
    if (budget->node_limit)
        setup.nodes = budget->node_limit > budget->nodes ? budget->node_limit - budget->nodes : 1;
    Agent *agent =
        agent_open(referee->program->has_evaluation ? &agent_alphabeta : &agent_mcts, &setup, error);
    Choice choice = {0};
    const Move move =
        agent && agent_choose(agent, line, budget, &choice, error) ? choice.line.moves[0] : NO_MOVE;
    choice_free(&choice);
    agent_close(agent);
    return move;
}
