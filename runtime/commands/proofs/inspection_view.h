/* What the verbs that check claims and mappings share. */
#ifndef ABG_COMMANDS_PROOFS_INSPECTION_VIEW_H
#define ABG_COMMANDS_PROOFS_INSPECTION_VIEW_H

#include "runtime/commands/command.h"
#include "runtime/mappings/tour.h"

/* Returns what --nodes, --time and --seed allow each stage of a check. */
Allowance command_allowance(Command *command);

/* Appends the counterexample of a check that failed, and returns it as a JSON object. With the link of a
 * mapping, the two positions stand side by side. */
json_t *inspection_view(const Inspection *inspection, Referee *referee, Link *link, Text *text);

#endif
