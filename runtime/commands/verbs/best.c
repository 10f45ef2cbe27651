#include "runtime/commands/agents.h"

#include <inttypes.h>

#include "runtime/commands/line_view.h"
#include "runtime/game/notation.h"
#include "runtime/game/state.h"

static const double USUAL_SECONDS = 1;

static bool put_choice(Command *command, const Choice *choice, Error *error) {
    const State *state = line_state(command->line);
    const bool is_winner = choice->outcome.winner == state_mover(command->program, state);
    const char *value = !choice->is_proved                      ? "unknown"
                        : choice->outcome.result == RESULT_DRAW ? "draw"
                        : is_winner                             ? "win"
                                                                : "loss";
    notation_write(command->referee, state, choice->line.moves[0], &command->text);
    text_format(&command->text, "\n%s: %s\n", agents_named(command), text_string(&choice->reason));
    command_put(command, "move", json_of_move(command->referee, state, choice->line.moves[0]));
    const bool has_line = choice->line.count > 1 && !option_is_given(&command->options, OPTION_EACH);
    if (!command_put_line(command, &choice->line, has_line ? "line: " : NULL, "", error))
        return false;
    command_put(command, "nodes", json_integer((json_int_t)choice->nodes));
    command_put(command, "agent", json_of_string(agents_named(command)));
    command_put(command, "reason", json_of_text(&choice->reason));
    command_put(command, "value", json_string(value));
    command_put(command, "proved", json_boolean(choice->is_proved));
    char work[32];
    snprintf(work, sizeof work, "%" PRIu64 " node%s", choice->nodes, choice->nodes == 1 ? "" : "s");
    command_put_effort(command, work);
    return true;
}

static bool run(Command *command, Error *error) {
    Arena arena = {0};
    Choice choice = {0};
    Agent *agent = agents_open(agents_named(command), agents_setup(command, USUAL_SECONDS), &arena, error);
    const bool is_done = agent && agent_choose(agent, command->line, &command->budget, &choice, error) &&
                         put_choice(command, &choice, error);
    choice_free(&choice);
    agent_close(agent);
    arena_free(&arena);
    /* Here the time and the nodes are the size of the job, so only Ctrl-C cuts it short. */
    return is_done && (command->budget.stop != STOP_INTERRUPT || budget_error(&command->budget, error));
}

const Verb verb_best = {
    .name = "best",
    .summary = "choose one move, in --time seconds or --nodes nodes",
    .needs = NEEDS_POSITION,
    .pace = PACE_VARIED,
    .options = OPTION_LIST(OPTION_AGENT),
    .run = run,
};
