#include "runtime/commands/goals/goal_verbs.h"
#include "runtime/game/state.h"

static bool run(Command *command, Error *error) {
    return goal_verb_run(command, state_mover(command->program, line_state(command->line)), error);
}

const Verb verb_obtain = {
    .name = "obtain",
    .summary = "find how the side to move forces a goal by threats",
    .needs = NEEDS_POSITION,
    .pace = PACE_VARIED,
    .options = OPTION_LIST(OPTION_GOAL, OPTION_ORDER, OPTION_ALL, OPTION_ZONES, OPTION_CERTIFICATE),
    .run = run,
};
