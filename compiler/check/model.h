/* One model or plan. strategy.c gathers them. */
#ifndef ABG_CHECK_MODEL_H
#define ABG_CHECK_MODEL_H

#include "compiler/check/checker.h"

/* Checks it in the game's scope, all but what `inverse` and `serves` name. */
DeclaredModel check_model(Checker *checker, const Node *node);

/* Returns the index of the goal that is named, or NO_INDEX after reporting that it is none. */
int32_t check_goal_name(Checker *checker, const Node *name);

#endif
