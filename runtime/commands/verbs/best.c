#include "runtime/commands/agents.h"

#include <inttypes.h>

#include "runtime/game/notation.h"
#include "runtime/game/state.h"

static const double USUAL_SECONDS = 1;

/* Each move is written in its own position, so the line is played and then taken back. */
static bool put_line(Command *command, const Choice *choice, Error *error) {
    Line *line = command->line;
    const size_t length = line_length(line);
    json_t *moves = json_array();
    bool is_done = true;
    for (size_t i = 0; is_done && i < choice->line.count; i++) {
        command_append(command, moves,
                       json_of_move(command->referee, line_state(line), choice->line.moves[i]));
        is_done = line_play(line, choice->line.moves[i], error);
    }
    command_put(command, "line", moves);
    if (is_done && choice->line.count > 1 && !option_is_given(&command->options, OPTION_EACH)) {
        text_add(&command->text, "line: ");
        line_write(line, length, &command->text);
        text_add_char(&command->text, '\n');
    }
    while (line_length(line) > length)
        line_undo(line);
    return is_done;
}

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
    if (!put_line(command, choice, error))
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
