/* `solve --method lg`: the grammar of translations, with its tree, and with --prove the exact search after
 * it. */
#ifndef ABG_COMMANDS_SOLVING_SOLVE_LG_H
#define ABG_COMMANDS_SOLVING_SOLVE_LG_H

#include "runtime/commands/command.h"
#include "runtime/search/solve.h"

/* Adds the tree to the command's answer, and fills in the solution as a SolveMethod does. */
bool solve_by_lg(Command *command, const SolveRequest *request, Solution *solution, Error *error);

#endif
