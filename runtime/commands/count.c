#include "runtime/commands/command.h"

#include <inttypes.h>

#include "runtime/search/graph/graph.h"

static bool run(Command *command, Error *error) {
    Graph graph;
    const GraphRequest request = {.detail = GRAPH_STATES_ONLY, .threads = command_threads(command)};
    const bool is_done = graph_explore(&graph, command->line, request, &command->budget, error);
    const uint64_t states = graph_state_count(&graph);
    graph_free(&graph);
    if (!is_done && error->kind != ERROR_BUDGET)
        return false;
    text_format(
        &command->text, "%s%" PRIu64 " state%s%s\n", is_done ? "" : "at least ", states,
        states == 1 ? "" : "s",
        command->program->repetition == REPETITION_FORBIDDEN ? ", with the ban on repetition set aside" : "");
    command_put(command, "states", json_integer((json_int_t)states));
    command_put_effort(command, NULL);
    return is_done;
}

const Verb verb_count = {
    .name = "count",
    .summary = "count the states that can be reached",
    .needs = NEEDS_POSITION,
    .pace = PACE_VARIED,
    .run = run,
};
