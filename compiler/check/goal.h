/* Goals, and what models and plans share with them. */
#ifndef ABG_CHECK_GOAL_H
#define ABG_CHECK_GOAL_H

#include "compiler/check/checker.h"

/* Checks the game's goals, and those of its libraries that it does not replace. */
void check_goals(Checker *checker);

/* Returns the index of the goal that is named, or NO_INDEX after reporting that it is none. */
int32_t check_goal_name(Checker *checker, const Node *name);

/* The same for a name or a call, which must also have as many arguments as the goal has parameters. */
int32_t check_goal_use(Checker *checker, const Node *call);

/* Checks such a call with its arguments. Its step is no GOAL_PART if there is an error in the use. */
GoalPart check_goal_call(Checker *checker, const Node *call);

/* Checks and binds a parameter of `owner`, which is "a goal" or "a model". */
Parameter check_goal_parameter(Checker *checker, const Node *node, const char *owner);

#endif
