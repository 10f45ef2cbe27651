/* `solve` for a game with `turns together`. */
#ifndef ABG_COMMANDS_SOLVING_SOLVE_CONCURRENT_H
#define ABG_COMMANDS_SOLVING_SOLVE_CONCURRENT_H

#include "runtime/commands/command.h"
#include "runtime/search/solve.h"

/* Gives the whole answer: what each side can make sure of, and the mixed value where that leaves it open. */
bool solve_concurrent(Command *command, const SolveRequest *request, Error *error);

#endif
