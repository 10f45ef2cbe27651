/* The alpha-beta agent: it looks one turn further each time, until its budget runs out. */
#include <inttypes.h>
#include <stdlib.h>

#include "runtime/game/state.h"
#include "runtime/search/agent.h"
#include "runtime/search/agents/lookahead.h"

/* Roughly how many positions a second are worth a place in the table. */
static const double POSITIONS_A_SECOND = 2e6;

typedef struct {
    Lookahead *lookahead;
    int most_depth;
    const Errand *errand;
} Deepening;

static void *open_agent(const AgentSetup *setup, Error *error) {
    double depth = LOOKAHEAD_DEPTH;
    if (!agent_read_setting(setup, "depth", 1, LOOKAHEAD_DEPTH, &depth, error))
        return NULL;
    const uint64_t positions = setup->nodes ? setup->nodes : (uint64_t)(setup->seconds * POSITIONS_A_SECOND);
    Deepening *agent = malloc(sizeof *agent);
    Lookahead *lookahead =
        lookahead_new(setup->game->program, positions ? positions : UINT64_MAX, setup->memory);
    if (agent && lookahead) {
        *agent = (Deepening){lookahead, (int)depth, &setup->errand};
        return agent;
    }
    lookahead_free(lookahead);
    free(agent);
    error_out_of_memory(error);
    return NULL;
}

static void close_agent(void *self) {
    Deepening *agent = self;
    lookahead_free(agent->lookahead);
    free(agent);
}

/* The table mixes lines with different histories, and later turns are searched as if nothing were hidden. */
static bool can_prove(const Program *program) {
    return program->repetition == REPETITION_FREE && program->quiet_field == NO_INDEX &&
           program->turn_order != TURNS_TOGETHER;
}

static void give_reason(const Program *program, int side, const Forecast *forecast, int depth,
                        Choice *choice) {
    Text *reason = &choice->reason;
    const bool is_decided = forecast->outcome.result == RESULT_WIN;
    choice->is_proved = can_prove(program) && (is_decided || forecast->is_whole);
    choice->outcome = is_decided ? forecast->outcome : (Outcome){.result = RESULT_DRAW};
    if (!forecast->is_whole || forecast->outcome.margin == LOOKAHEAD_MARGIN)
        choice->outcome.margin = 0;
    const char *certainty = choice->is_proved ? "proved" : "expected";
    if (is_decided) {
        text_format(reason, "%s to %s", certainty, forecast->outcome.winner == side ? "win" : "lose");
        if (choice->outcome.margin)
            text_format(reason, " by %" PRId64, choice->outcome.margin);
        else if (!forecast->outcome.margin)
            text_format(reason, " within %" PRId64 " move%s", forecast->plies,
                        forecast->plies == 1 ? "" : "s");
    } else if (forecast->is_whole) {
        text_format(reason, "%s to draw", certainty);
    } else {
        text_format(reason, "an estimate: %+" PRId64 " by %s, looking %d turn%s ahead", forecast->value,
                    program->has_evaluation ? "`evaluate`" : "the values of the pieces", depth,
                    depth == 1 ? "" : "s");
    }
}

/* A search that was cut short has tried the favourite first, so a move that it prefers is better. But a loss
 * among the moves tried says nothing of the others. */
static bool is_news(const Forecast *forecast, const Forecast *earlier, int side) {
    const bool is_lost = forecast->outcome.result == RESULT_WIN && forecast->outcome.winner != side;
    return forecast->length && !is_lost && (!earlier->length || forecast->line[0] != earlier->line[0]);
}

/* Fills in an empty choice. Returns false without memory. */
static bool adopt(const Program *program, int side, const Forecast *forecast, int depth, Choice *choice) {
    give_reason(program, side, forecast, depth, choice);
    choice->depth = depth;
    choice->value = forecast->value;
    choice->length = forecast->plies;
    for (size_t i = 0; i < forecast->length; i++)
        if (!choice_add(choice, forecast->line[i]))
            return false;
    return true;
}

static void report(const Errand *errand, const Line *line, const Forecast *forecast, int depth,
                   const Budget *budget) {
    const Program *program = line_referee(line)->program;
    Choice choice = {0};
    if (errand->progress && adopt(program, state_mover(program, line_state(line)), forecast, depth, &choice))
        errand->progress(&choice, budget);
    choice_free(&choice);
}

static bool choose(void *self, Line *line, Budget *budget, Choice *choice, Error *error) {
    const Deepening *agent = self;
    Referee *referee = line_referee(line);
    const int side = state_mover(referee->program, line_state(line));
    const bool is_forced = referee_count_moves(referee, line_state(line)) == 1;
    budget->activity = "looking ahead";
    const Errand *errand = agent->errand;
    const int most_depth =
        errand->depth && errand->depth < agent->most_depth ? errand->depth : agent->most_depth;
    lookahead_restrict(agent->lookahead, errand->candidates);
    Forecast best = {0};
    int reached = 0;
    for (int depth = 1; depth <= most_depth && budget->stop == STOP_NONE; depth++) {
        Forecast forecast;
        if (!lookahead_search(agent->lookahead, line, agent_visible_length(line), depth,
                              best.length ? best.line[0] : NO_MOVE, budget, &forecast, error))
            return false;
        if (budget->stop != STOP_NONE && !is_news(&forecast, &best, side))
            break;
        best = forecast;
        reached = depth;
        report(errand, line, &best, depth, budget);
        if (is_forced || best.is_whole || (best.outcome.result == RESULT_WIN && !best.outcome.margin))
            break;
    }
    if (!best.length) {
        text_add(&choice->reason, "the budget was too small to weigh a move, so one was ");
        return agent_random.choose(NULL, line, budget, choice, error);
    }
    return adopt(referee->program, side, &best, reached, choice) || error_out_of_memory(error);
}

const AgentKind agent_alphabeta = {
    .name = "alphabeta",
    .reads_threats = true,
    .settings = (const char *const[]){"depth", NULL},
    .open = open_agent,
    .close = close_agent,
    .choose = choose,
};
