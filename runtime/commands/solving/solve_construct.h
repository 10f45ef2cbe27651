/* `abg solve --method construct`. */
#ifndef ABG_COMMANDS_SOLVING_SOLVE_CONSTRUCT_H
#define ABG_COMMANDS_SOLVING_SOLVE_CONSTRUCT_H

#include "runtime/commands/command.h"
#include "runtime/geometry/construction/construct.h"

/* Fills in the solution as a SolveMethod does, and adds the construction and its replay to the answer. */
bool solve_by_construction(Command *command, const SolveRequest *request, Solution *solution, Error *error);

/* Adds to the text the zones, their regions and the verdict on each move, and returns the same as JSON.
 * Fails, with NULL, if the picture that --svg names cannot be saved. */
json_t *construction_explain(Command *command, Construction *construction, Error *error);

/* Appends the distances of a construction's goals and their total: "3 + 2 = 5". With a candidate, they are
 * those after its reply. */
void construction_write_total(const Construction *construction, const Candidate *candidate, Text *text);

#endif
