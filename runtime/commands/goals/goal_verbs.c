#include "runtime/commands/goals/goal_verbs.h"

#include <inttypes.h>

#include "runtime/commands/proofs/strategies.h"
#include "runtime/game/state.h"
#include "runtime/search/strategy/certify.h"

/* A search for a goal that is out of reach seldom ends by itself. */
static const double DEFAULT_SECONDS = 10;

json_t *json_of_order(int order) {
    return order == NO_ORDER ? json_null() : json_integer(order);
}

static Zones chosen_zones(const Options *options) {
    if (option_is(options, OPTION_ZONES, "off"))
        return ZONES_OFF;
    if (option_is(options, OPTION_ZONES, "replayed") || option_is_given(options, OPTION_CERTIFICATE))
        return ZONES_REPLAYED;
    return option_is(options, OPTION_ZONES, "trusted") ? ZONES_TRUSTED : ZONES_AUTO;
}

bool goal_verb_certify(const GoalCall *call, bool is_obtained, Move first, Error *error) {
    Command *command = call->command;
    const char *path = option_text(&command->options, OPTION_CERTIFICATE);
    if (!path)
        return true;
    if (!is_obtained)
        return error_set(error, ERROR_INPUT,
                         "the goal was not obtained, so there is no certificate to write");
    const Commission commission = {
        .claim = {call->goal.attacker, PROMISE_WIN, 0, &call->goal, line_length(command->line)},
        .oracle = threats_oracle(call->lambda),
        .first = first};
    Certificate certificate = {0};
    Finding finding;
    command->budget.activity = "making the certificate";
    certificate_begin(&certificate, command->line);
    const bool is_saved =
        (certify_claim(&certificate, command->line, commission, &command->budget, &finding, error) ||
         error_prefix(error, "the certificate was not finished: ")) &&
        certificate_save(&certificate, path, error);
    certificate_free(&certificate);
    if (is_saved) {
        text_format(&command->text, "wrote %s (%" PRIu64 " positions)\n", path, finding.positions);
        command_put(command, "certificate", json_of_string(path));
    }
    return is_saved;
}

bool goal_verb_run(Command *command, int side, Error *error) {
    const Options *options = &command->options;
    const char *text = option_is_given(options, OPTION_GOAL) ? option_text(options, OPTION_GOAL) : "win";
    const char *path = option_text(options, OPTION_CERTIFICATE);
    const State *state = line_state(command->line);
    GoalCall call = {.command = command, .order = (int)option_number(options, OPTION_ORDER, NO_ORDER)};
    if (!strategies_check_options(command, error) ||
        !goal_read(&call.goal, command->referee, state, side, text, error))
        return false;
    if (call.order == NO_ORDER && !path && !command->budget.node_limit && command->budget.time_limit <= 0)
        command->budget.time_limit = DEFAULT_SECONDS;
    call.lambda = lambda_new(command->line, &call.goal, chosen_zones(options), &command->budget, error);
    if (!call.lambda)
        return false;
    command->budget.activity = "reading";
    command_put(command, "goal", json_of_string(call.goal.text));
    const bool is_done = call.goal.attacker == state_mover(command->program, state)
                             ? goal_verb_attack(&call, error)
                             : goal_verb_defend(&call, error);
    lambda_free(call.lambda);
    if (is_done || error->kind == ERROR_BUDGET) {
        Text work = {0};
        text_format(&work, "%" PRIu64 " nodes", command->budget.nodes);
        command_put(command, "nodes", json_integer((json_int_t)command->budget.nodes));
        command_put_effort(command, text_string(&work));
        text_free(&work);
    }
    return is_done;
}
