#include "runtime/commands/command.h"

#include <inttypes.h>

#include "runtime/commands/team.h"
#include "runtime/search/graph/graph.h"

static bool count(Command *command, Team *team, Error *error) {
    const GraphRequest request = {
        .detail = GRAPH_STATES_ONLY, .threads = command_threads(command), .facilities = &team->facilities};
    GraphSummary summary;
    const bool is_done = graph_search(command->line, request, &command->budget, &summary, NULL, NULL, error);
    const uint64_t states = summary.states;
    team_part(team, command);
    if (!is_done && error->kind != ERROR_BUDGET)
        return false;
    text_format(
        &command->text, "%s%" PRIu64 " state%s%s\n", is_done ? "" : "at least ", states,
        states == 1 ? "" : "s",
        command->program->repetition == REPETITION_FORBIDDEN ? ", with the ban on repetition set aside" : "");
    command_put(command, "states", json_integer((json_int_t)states));
    command_put_effort(command, NULL);
    team_put_account(team, command);
    return is_done;
}

static bool run(Command *command, Error *error) {
    Team team;
    const bool spills = option_is_given(&command->options, OPTION_CHECKPOINT);
    const bool is_done = team_open(&team, command, spills, error) && count(command, &team, error);
    team_close(&team);
    return is_done;
}

const Verb verb_count = {
    .name = "count",
    .summary = "count the states that can be reached",
    .needs = NEEDS_POSITION,
    .pace = PACE_VARIED,
    .spreads = true,
    .options = OPTION_LIST(OPTION_CHECKPOINT, OPTION_CHECKPOINT_EVERY, OPTION_SPILL),
    .run = run,
};
