/* The agent `strategic`: it keeps a theme while that verifies, and otherwise chooses afresh. */
#include "runtime/search/agent.h"

#include <stdlib.h>

#include "runtime/game/state.h"
#include "runtime/goals/strategic/strategy.h"

typedef struct {
    Text goal;     /* that was obtained and is not reached yet; or empty */
    bool is_race;  /* its model has an inverse */
    size_t length; /* of the line when it was last verified, */
    uint64_t hash; /* and the state there */
} Theme;

typedef struct {
    StrategyRequest request;
    Theme themes[SIDE_COUNT]; /* one agent may play both sides */
} Strategist;

static void close_agent(void *self) {
    Strategist *strategist = self;
    for (int side = 0; side < SIDE_COUNT; side++)
        text_free(&strategist->themes[side].goal);
    free(strategist);
}

static void *open_agent(const AgentSetup *setup, Error *error) {
    double depth = USUAL_DEPTH;
    double width = USUAL_WIDTH;
    double effort = USUAL_EFFORT;
    if (!strategy_suits(setup->game->program, error) ||
        !agent_read_setting(setup, "depth", 1, DEEPEST_STRATEGY, &depth, error) ||
        !agent_read_setting(setup, "width", 1, INT32_MAX, &width, error) ||
        !agent_read_setting(setup, "effort", 1, INT32_MAX, &effort, error))
        return NULL;
    Strategist *strategist = calloc(1, sizeof *strategist);
    if (strategist)
        strategist->request = (StrategyRequest){(uint32_t)depth, (size_t)width, (uint64_t)effort};
    else
        error_out_of_memory(error);
    return strategist;
}

static bool is_current(const Theme *theme, const Program *program, const Line *line) {
    return theme->goal.length && theme->length < line_length(line) &&
           theme->hash == state_hash(program, line_state_before(line, theme->length));
}

/* Survival is never reached, so only a goal that is obtained is kept. */
static bool is_worth_keeping(Verdict verdict) {
    return verdict.finding == FINDING_PROVED || verdict.finding == FINDING_OBTAINED;
}

static bool choose_afresh(const Strategist *strategist, Theme *theme, Matcher *matcher, Line *line,
                          Move *move, Text *reason, Error *error) {
    StrategicChoice strategy;
    text_cut(&theme->goal, 0);
    if (!strategy_choose(matcher, line, strategist->request, &strategy, error))
        return false;
    if (!strategy.theme) {
        text_format(reason, "no theme, with %zu dropped, so the move is an ordinary search's",
                    strategy.dropped);
        *move = strategy_fall_back(line, matcher->budget, error);
        return *move != NO_MOVE;
    }
    const Instance instance = strategy.theme->instance;
    const Verdict verdict = strategy.verdicts[strategy.dropped];
    text_add(reason, "theme ");
    signature_write(matcher->program, &instance_model(matcher->program, instance)->signature, instance.packed,
                    reason);
    text_format(reason, ", %s; %zu dropped", finding_name(verdict.finding), strategy.dropped);
    if (is_worth_keeping(verdict))
        instance_write_goal(matcher, line_state(line), instance, &theme->goal);
    theme->is_race = instance_has_inverse(matcher->program, instance);
    *move = verdict.move;
    return true;
}

static bool choose(void *self, Line *line, Budget *budget, Choice *choice, Error *error) {
    Strategist *strategist = self;
    const Program *program = line_referee(line)->program;
    Theme *theme = &strategist->themes[state_mover(program, line_state(line))];
    Matcher matcher;
    Verdict kept = {FINDING_NO_MOVE, NO_MOVE, NULL};
    bool is_done = matcher_open(&matcher, line_referee(line), line_state(line), budget, error);
    if (is_done && is_current(theme, program, line))
        is_done = tactics_pursue(&matcher, line, text_string(&theme->goal), theme->is_race,
                                 strategist->request.effort, &kept, error);
    if (is_worth_keeping(kept))
        text_format(&choice->reason, "keeping the theme %s, %s", text_string(&theme->goal),
                    finding_name(kept.finding));
    else
        is_done =
            is_done && choose_afresh(strategist, theme, &matcher, line, &kept.move, &choice->reason, error);
    matcher_close(&matcher);
    theme->length = line_length(line);
    theme->hash = state_hash(program, line_state(line));
    return is_done && (choice_add(choice, kept.move) || error_out_of_memory(error));
}

const AgentKind agent_strategic = {
    .name = "strategic",
    .settings = (const char *const[]){"depth", "width", "effort", NULL},
    .open = open_agent,
    .close = close_agent,
    .choose = choose,
};
