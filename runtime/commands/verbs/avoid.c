#include "runtime/commands/goals/goal_verbs.h"
#include "runtime/game/state.h"

static bool run(Command *command, Error *error) {
    return goal_verb_run(command, !state_mover(command->program, line_state(command->line)), error);
}

const Verb verb_avoid = {
    .name = "avoid",
    .summary = "find the moves that hold out against the other side's goal",
    .needs = NEEDS_POSITION,
    .pace = PACE_VARIED,
    .options = OPTION_LIST(OPTION_GOAL, OPTION_ORDER, OPTION_ZONES, OPTION_CERTIFICATE),
    .run = run,
};
