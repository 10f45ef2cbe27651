/* `solve --via`: the value of the position's image. */
#ifndef ABG_COMMANDS_SOLVING_SOLVE_VIA_H
#define ABG_COMMANDS_SOLVING_SOLVE_VIA_H

#include "runtime/commands/command.h"
#include "runtime/search/solve.h"

/* Fills in the solution as a SolveMethod does. It is proved only if each mapping, and any strategy that is
 * used, is checked exhaustively from this position on. */
bool solve_by_mapping(Command *command, const SolveRequest *request, Solution *solution, Error *error);

#endif
