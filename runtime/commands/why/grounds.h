/* A support in a player's terms: the points, pieces and variables that an answer rests on. */
#ifndef ABG_COMMANDS_WHY_GROUNDS_H
#define ABG_COMMANDS_WHY_GROUNDS_H

#include "runtime/commands/command.h"
#include "runtime/interpreter/support.h"

/* Describes a support of the command's present state: as indented lines of the command's text, and as
 * the keys `points`, `pieces`, `variables`, `support` and `history` of `reason`. Adds the points that
 * it names to `marked`. Returns false without memory. */
bool grounds_write(Command *command, const Support *support, json_t *reason, Word *marked);

#endif
