/* `via:MAPPING`: plays the image, and carries each move over. In `via:A+B` the image is played by `via:B`. */
#include <stdlib.h>

#include "runtime/commands/agents.h"
#include "runtime/game/notation.h"
#include "runtime/game/state.h"
#include "runtime/mappings/declared.h"
#include "runtime/mappings/tracker.h"
#include "runtime/search/certificate.h"
#include "runtime/search/solve.h"

enum { SOLVER_NODES = 200000 }; /* for one move, after which the image's usual agent takes over */

extern const AgentKind agent_via;

typedef struct {
    Arena arena;
    Tracker tracker;
    AgentSetup setup; /* for an agent of the image */
    Agent *agent;     /* or NULL until it is needed */
    bool is_named;    /* that agent was asked for, and comes before the strategy and the solver */
    Budget certificate_budget, solver_budget;
    Certificate certificate;
    Solver *solver;
    MoveList moves;
    Choice inner;
    bool expects_win; /* by the last move, so that the other side's can safely be reversed */
} Relay;

static bool open_certificate(Relay *relay, const char *path, Error *error) {
    relay->certificate_budget.memory_limit = relay->setup.memory;
    budget_start(&relay->certificate_budget);
    return certificate_read_sound(&relay->certificate, path, relay->tracker.line, &relay->certificate_budget,
                                  error);
}

/* The settings that are not this agent's own are the named agent's. */
static bool open_named_agent(Relay *relay, const AgentSetup *setup, const char *name, Error *error) {
    Text text = {0};
    text_add(&text, name);
    for (const Setting *setting = setup->settings; setting < setup->settings + setup->setting_count;
         setting++)
        if (strcmp(setting->name, "agent") != 0 && strcmp(setting->name, "certificate") != 0)
            text_format(&text, ":%s=%s", setting->name, setting->value);
    relay->agent = agents_open(text_string(&text), relay->setup, &relay->arena, error);
    text_free(&text);
    return relay->agent != NULL;
}

static bool open_image(Relay *relay, const AgentSetup *setup, const char *rest, Error *error) {
    const char *certificate = agent_setting(setup, "certificate");
    const char *name = agent_setting(setup, "agent");
    relay->setup = *setup;
    relay->setup.game = relay->tracker.referee->game;
    relay->is_named = name || *rest;
    if (*rest) {
        relay->setup.argument = rest + 1;
        relay->agent = agent_open(&agent_via, &relay->setup, error);
        return relay->agent != NULL;
    }
    relay->setup.argument = NULL;
    relay->setup.setting_count = 0;
    if (!name && (agent_setting(setup, "templates") || agent_setting(setup, "learn")))
        return error_set(error, ERROR_USAGE, "`templates` and `learn` go with `agent=positional`");
    return (!certificate || open_certificate(relay, certificate, error)) &&
           (!name || open_named_agent(relay, setup, name, error));
}

static void close_relay(void *self) {
    Relay *relay = self;
    solver_free(relay->solver);
    agent_close(relay->agent);
    certificate_free(&relay->certificate);
    tracker_close(&relay->tracker);
    move_list_free(&relay->moves);
    choice_free(&relay->inner);
    arena_free(&relay->arena);
    free(relay);
}

static void *open_relay(const AgentSetup *setup, Error *error) {
    Relay *relay = calloc(1, sizeof *relay);
    if (!relay) {
        error_out_of_memory(error);
        return NULL;
    }
    const size_t length = strcspn(setup->argument, "+");
    uint32_t index = 0;
    if (mapping_find(setup->game->program, setup->argument, length, &index, error) &&
        tracker_open(&relay->tracker, setup->game, index, error) &&
        open_image(relay, setup, setup->argument + length, error))
        return relay;
    close_relay(relay);
    return NULL;
}

static bool settle_on(Relay *relay, Move move, Outcome outcome, const char *reason, Error *error) {
    relay->inner.outcome = outcome;
    text_add(&relay->inner.reason, reason);
    return choice_add(&relay->inner, move) || error_out_of_memory(error);
}

/* Leaves the choice empty if the image is too hard to solve at once. */
static bool ask_solver(Relay *relay, Budget *budget, Error *error) {
    Budget *own = &relay->solver_budget;
    const int mover = state_mover(relay->tracker.referee->program, line_state(relay->tracker.line));
    if (!relay->solver)
        *own = (Budget){.node_limit = SOLVER_NODES,
                        .memory_limit = relay->setup.memory,
                        .interrupted = budget->interrupted};
    budget_start(own);
    if (!relay->solver)
        relay->solver = solver_new(relay->tracker.line, &(SolveRequest){.threads = 1}, own, error);
    RatedMove answer = {0};
    const bool is_solved =
        relay->solver && solver_ask(relay->solver, (SolverQuestion){.needs_shortest = true}, &answer, error);
    budget->nodes += own->nodes;
    if (!is_solved && error->kind == ERROR_BUDGET) {
        error->kind = ERROR_NONE;
        return true;
    }
    const Outcome outcome = {.result = answer.value == VALUE_DRAW ? RESULT_DRAW : RESULT_WIN,
                             .winner = answer.value == VALUE_WIN ? mover : 1 - mover};
    const char *reason = answer.value == VALUE_WIN    ? "solved as a win"
                         : answer.value == VALUE_DRAW ? "solved as a draw"
                                                      : "solved as a loss";
    return is_solved && settle_on(relay, answer.move, outcome, reason, error);
}

static bool choose_in_image(Relay *relay, Budget *budget, Error *error) {
    Tracker *tracker = &relay->tracker;
    const State *image = line_state(tracker->line);
    const int mover = state_mover(tracker->referee->program, image);
    choice_free(&relay->inner);
    const Move certified = certificate_move(&relay->certificate, tracker->line);
    if (certified != NO_MOVE)
        return settle_on(relay, certified, (Outcome){.result = RESULT_WIN, .winner = mover},
                         "the certificate's move", error);
    if (!relay->is_named && declared_exists(tracker->referee->program)) {
        const int winner = declared_winner(tracker->referee, image);
        const Move move = declared_move(tracker->referee, image, &relay->moves, tracker->joined, budget);
        if (referee_has_fault(tracker->referee))
            return line_take_fault(tracker->line, error);
        return settle_on(
            relay, move, (Outcome){.result = RESULT_WIN, .winner = winner},
            winner == mover ? "a win by the declared strategy" : "a loss by the declared strategy", error);
    }
    if (!relay->is_named && !ask_solver(relay, budget, error))
        return false;
    if (relay->inner.line.count)
        return true;
    if (!relay->agent)
        relay->agent =
            agents_open(agents_usual(tracker->referee->program), relay->setup, &relay->arena, error);
    return relay->agent && agent_choose(relay->agent, tracker->line, budget, &relay->inner, error);
}

/* The value is the image's, and rests on a mapping that this has not checked, so the choice is never proved.
 */
static bool choose(void *self, Line *line, Budget *budget, Choice *choice, Error *error) {
    Relay *relay = self;
    Tracker *tracker = &relay->tracker;
    const Mapping *mapping = tracker->link.mapping;
    const int mover = state_mover(line_referee(line)->program, line_state(line));
    Move move = NO_MOVE;
    if (!tracker_follow(tracker, line, relay->expects_win ? &move : NULL, budget, error))
        return false;
    if (move != NO_MOVE) {
        text_format(&choice->reason, "brings back the position in %s", mapping->image->title);
    } else if (referee_outcome(tracker->referee, line_state(tracker->line), DRAWS_SET_ASIDE).result !=
               RESULT_ONGOING) {
        if (!mapping->is_reversible)
            return error_set(error, ERROR_INPUT,
                             "under %s the image is over before the game is; `verify` shows why",
                             mapping->name);
        relay->inner.outcome = (Outcome){0};
        move = referee_random_move(line_referee(line), line_state(line));
        text_format(&choice->reason, "any move, since %s is lost", mapping->image->title);
    } else {
        if (!choose_in_image(relay, budget, error))
            return false;
        notation_write(tracker->referee, line_state(tracker->line), relay->inner.line.moves[0],
                       &choice->reason);
        text_format(&choice->reason, " in %s: %s", mapping->image->title, text_string(&relay->inner.reason));
        if (!tracker_lift(tracker, relay->inner.line.moves[0], &move, budget, error))
            return false;
    }
    choice->outcome = relay->inner.outcome;
    relay->expects_win = choice->outcome.result == RESULT_WIN && choice->outcome.winner == mover;
    return choice_add(choice, move) || error_out_of_memory(error);
}

const AgentKind agent_via = {
    .name = "via",
    .argument = "MAPPING",
    .settings = (const char *const[]){"agent", "certificate", "templates", "learn", NULL},
    .open = open_relay,
    .close = close_relay,
    .choose = choose,
};
