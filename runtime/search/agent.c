#include "runtime/search/agent.h"

#include <stdlib.h>

#include "runtime/game/state.h"
#include "runtime/search/threats.h"

struct Agent {
    const AgentKind *kind;
    AgentSetup setup;
    void *self;
    Random random;    /* lent to the referee, so that one agent's draws never depend on another's */
    Referee *referee; /* with `masked`, only where both sides move at once */
    Line *masked;
};

bool choice_add(Choice *choice, Move move) {
    if (!move_list_reserve(&choice->line, 1))
        return false;
    choice->line.moves[choice->line.count++] = move;
    return true;
}

void choice_free(Choice *choice) {
    move_list_free(&choice->line);
    text_free(&choice->reason);
    *choice = (Choice){0};
}

static bool choose_at_random(void *self, Line *line, Budget *budget, Choice *choice, Error *error) {
    (void)self;
    budget_spend(budget, 1);
    text_add(&choice->reason, "drawn at random");
    return choice_add(choice, referee_random_move(line_referee(line), line_state(line))) ||
           error_out_of_memory(error);
}

const AgentKind agent_random = {.name = "random", .choose = choose_at_random};

const char *agent_setting(const AgentSetup *setup, const char *name) {
    const char *text = NULL;
    for (size_t i = 0; i < setup->setting_count; i++)
        if (strcmp(setup->settings[i].name, name) == 0)
            text = setup->settings[i].value;
    return text;
}

bool agent_read_setting(const AgentSetup *setup, const char *name, double least, double most, double *value,
                        Error *error) {
    for (size_t i = 0; i < setup->setting_count; i++) {
        const Setting *setting = &setup->settings[i];
        if (strcmp(setting->name, name) != 0)
            continue;
        char *end = NULL;
        *value = strtod(setting->value, &end);
        if (end == setting->value || *end || !(*value >= least && *value <= most))
            return error_set(error, ERROR_USAGE, "`%s` takes a number from %g to %g, not `%.80s`", name,
                             least, most, setting->value);
    }
    return true;
}

static bool prepare_mask(Agent *agent, Error *error) {
    if (agent->setup.game->program->turn_order != TURNS_TOGETHER)
        return true;
    agent->referee = referee_new(agent->setup.game, 0);
    if (!agent->referee)
        return error_out_of_memory(error);
    agent->masked = line_new(agent->referee, error);
    return agent->masked != NULL;
}

Agent *agent_open(const AgentKind *kind, const AgentSetup *setup, Error *error) {
    Agent *agent = calloc(1, sizeof *agent);
    if (!agent) {
        error_out_of_memory(error);
        return NULL;
    }
    *agent = (Agent){.kind = kind, .setup = *setup, .random = random_from_seed(setup->seed)};
    if (prepare_mask(agent, error))
        agent->self = kind->open ? kind->open(&agent->setup, error) : &agent->setup;
    if (agent->self)
        return agent;
    agent_close(agent);
    return NULL;
}

void agent_close(Agent *agent) {
    if (!agent)
        return;
    if (agent->self && agent->kind->close)
        agent->kind->close(agent->self);
    line_free(agent->masked);
    referee_free(agent->referee);
    free(agent);
}

void agent_instruct(Agent *agent, double seconds, uint64_t nodes, Errand errand) {
    agent->setup.seconds = seconds;
    agent->setup.nodes = nodes;
    agent->setup.errand = errand;
}

size_t agent_visible_length(const Line *line) {
    const Program *program = line_referee(line)->program;
    size_t length = line_length(line);
    if (program->turn_order != TURNS_TOGETHER || state_mover(program, line_state(line)) == 0)
        return length;
    while (length && state_is_mid_turn(program, line_state_before(line, length)))
        length--;
    return length;
}

static bool is_mid_turn_for_second(const Program *program, const State *state) {
    return program->turn_order == TURNS_TOGETHER && state_is_mid_turn(program, state) &&
           state_mover(program, state) == 1;
}

/* Copies the line, with random steps for the first side's part of the present turn. */
static bool mask(Agent *agent, const Line *line, Error *error) {
    const Program *program = agent->referee->program;
    const size_t visible = agent_visible_length(line);
    if (state_is_mid_turn(program, line_state_before(line, visible)))
        return error_set(error, ERROR_INPUT,
                         "this position holds steps that the side to move may not see; start from the "
                         "beginning of the turn and give its steps with --moves");
    if (!line_restart(agent->masked, line_state_before(line, 0), 0, error))
        return false;
    agent->referee->machine.random = agent->random;
    for (size_t i = 0; i < line_length(line); i++) {
        const bool is_hidden = i >= visible && state_mover(program, line_state_before(line, i)) == 0;
        const Move move =
            is_hidden ? referee_random_move(agent->referee, line_state(agent->masked)) : line_move(line, i);
        if (move == NO_MOVE) {
            referee_note_contradiction(agent->referee);
            return line_take_fault(agent->masked, error);
        }
        if (!line_play(agent->masked, move, error))
            return false;
    }
    agent->random = agent->referee->machine.random;
    return true;
}

static bool consult(Agent *agent, Line *line, Budget *budget, Choice *choice, Error *error) {
    Referee *referee = line_referee(line);
    const Random own = referee->machine.random;
    referee->machine.random = agent->random;
    const bool reads_threats = agent->kind->reads_threats && !agent->setup.errand.candidates;
    const bool is_done =
        (!reads_threats || threats_choose(line, budget, choice, error)) &&
        (choice->line.count || agent->kind->choose(agent->self, line, budget, choice, error));
    agent->random = referee->machine.random;
    referee->machine.random = own;
    return referee_has_fault(referee) ? line_take_fault(line, error) : is_done;
}

static bool is_legal(Referee *referee, const State *state, Move move) {
    MoveList moves = {0};
    referee_moves(referee, state, &moves);
    bool is_found = false;
    for (size_t i = 0; i < moves.count; i++)
        is_found |= moves.moves[i] == move;
    move_list_free(&moves);
    return is_found;
}

/* What was expected after the stand-in steps says nothing of the real line. Only a forbidden repetition
 * can make the move itself depend on them. */
static bool consult_masked(Agent *agent, Line *line, Budget *budget, Choice *choice, Error *error) {
    if (!mask(agent, line, error) || !consult(agent, agent->masked, budget, choice, error))
        return false;
    choice->line.count = choice->line.count > 0;
    choice->is_proved = false;
    Referee *referee = line_referee(line);
    if (choice->line.count && !is_legal(referee, line_state(line), choice->line.moves[0]))
        choice->line.moves[0] = referee_random_move(referee, line_state(line));
    return true;
}

bool agent_choose(Agent *agent, Line *line, Budget *watch, Choice *choice, Error *error) {
    Referee *referee = line_referee(line);
    choice_free(choice);
    const Outcome outcome = referee_outcome(referee, line_state(line), DRAWS_APPLIED);
    if (referee_has_fault(referee))
        return line_take_fault(line, error);
    if (outcome.result == RESULT_DRAW)
        return error_set(error, ERROR_INPUT, "the game is over: it is a draw");
    if (outcome.result == RESULT_WIN)
        return error_set(error, ERROR_INPUT, "the game is over: %s has won",
                         referee->program->sides[outcome.winner]);
    Budget budget = {
        .time_limit = agent->setup.seconds,
        .node_limit = agent->setup.nodes,
        .memory_limit = agent->setup.memory,
        .interrupted = watch->interrupted,
        .report = watch->report,
        .context = watch->context,
        .clock = watch->clock,
    };
    budget_start(&budget);
    const bool is_done = is_mid_turn_for_second(referee->program, line_state(line))
                             ? consult_masked(agent, line, &budget, choice, error)
                             : consult(agent, line, &budget, choice, error);
    choice->nodes = budget.node_limit && budget.nodes > budget.node_limit ? budget.node_limit : budget.nodes;
    watch->nodes += choice->nodes;
    if (budget.reported > budget.started)
        watch->reported = budget.reported;
    if (budget.stop == STOP_INTERRUPT)
        budget_halt(watch, STOP_INTERRUPT);
    if (is_done && (!choice->line.count || choice->line.moves[0] == NO_MOVE))
        return error_set(error, ERROR_INPUT, "the agent `%s` found no move", agent->kind->name);
    return is_done;
}
