/* Opens agents by name: `mcts`, `mcts:time=1:threads=2`, `via:MAPPING`. The table is agents.def. */
#ifndef ABG_COMMANDS_AGENTS_H
#define ABG_COMMANDS_AGENTS_H

#include "runtime/commands/command.h"
#include "runtime/search/agents/match.h"

/* Returns the setup that the call's budgets ask for. Without --time or --nodes a move takes `seconds`. */
AgentSetup agents_setup(const Command *command, double seconds);

/* Returns the kind of agent of this number, from 0; or NULL for the one after the last. */
const AgentKind *agents_kind(size_t index);

/* Returns the agent that suits the game: `alphabeta` if the sides take turns and the file has an `evaluate`
 * or pieces of different values, and otherwise `mcts`. */
const char *agents_usual(const Program *program);

/* Returns what --agent names, or else that agent. */
const char *agents_named(const Command *command);

/* Finds the agent that `text` names. Its settings override `usual`; a time or a number of nodes replaces
 * both. `arena` holds the setup's strings. */
bool agents_read(const char *text, AgentSetup usual, Arena *arena, Entrant *entrant, Error *error);

/* Returns that agent opened, or NULL with an error. `arena` must outlive it. */
Agent *agents_open(const char *text, AgentSetup usual, Arena *arena, Error *error);

/* Splits `A,B` into one name for each side, in `arena`. A comma before `NAME=` parts settings instead. */
bool agents_split(const char *text, const char *names[SIDE_COUNT], Arena *arena, Error *error);

#endif
