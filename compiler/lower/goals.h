/* The file's goals, and the other entries that a search for one needs. */
#ifndef ABG_LOWER_GOALS_H
#define ABG_LOWER_GOALS_H

#include "compiler/lower/lowering.h"

/* Describes the goals in the program. */
void describe_goals(Lowering *lowering);

/* Each writes the entry of its name, for the view's mover. */
Int write_moves_at(Lowering *lowering);
Int write_pass(Lowering *lowering);
Int write_goal_test(Lowering *lowering);
Int write_goal_bind(Lowering *lowering);

/* Each writes the entry of its name, whoever is to move. */
Int write_goal_tries(Lowering *lowering);
Int write_goal_matters(Lowering *lowering);

#endif
