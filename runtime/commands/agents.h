/* Opens agents by name: `mcts`, `mcts:time=1:threads=2`, `via:MAPPING`. The table is agents.def. */
#ifndef ABG_COMMANDS_AGENTS_H
#define ABG_COMMANDS_AGENTS_H

#include "runtime/commands/command.h"
#include "runtime/search/agent.h"

/* Returns the setup that the call's budgets ask for. Without --time or --nodes a move takes `seconds`. */
AgentSetup agents_setup(const Command *command, double seconds);

/* Returns the agent that `text` names, or NULL with an error. Its settings override `usual`; a time or a
 * number of nodes replaces both. `arena` holds the agent's strings, and must outlive it. */
Agent *agents_open(const char *text, AgentSetup usual, Arena *arena, Error *error);

/* Splits `A,B` into one name for each side, in `arena`. A comma before `NAME=` parts settings instead. */
bool agents_split(const char *text, const char *names[SIDE_COUNT], Arena *arena, Error *error);

#endif
