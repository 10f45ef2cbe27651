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

/* Returns whether the value that a parameter is bound to lies in its domain. */
Int is_member(Lowering *lowering, const Parameter *parameter);

/* Returns the instance of a goal with these arguments, or NO_MOVE if one is out of range. */
Int instance_of_part(Lowering *lowering, const GoalPart *part);

#endif
