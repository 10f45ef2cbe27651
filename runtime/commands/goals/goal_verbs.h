/* What `obtain` and `avoid` share. Either may come to do the other's search, since `not g` swaps the roles.
 */
#ifndef ABG_COMMANDS_GOALS_GOAL_VERBS_H
#define ABG_COMMANDS_GOALS_GOAL_VERBS_H

#include "runtime/commands/command.h"
#include "runtime/goals/lambda.h"

typedef struct {
    Command *command;
    Goal goal;
    Lambda *lambda;
    int order; /* from --order, or NO_ORDER */
} GoalCall;

/* Reads --goal for a side, and does the search that the side to move needs. */
bool goal_verb_run(Command *command, int side, Error *error);

/* Each searches and reports: with the attacker to move, and with the defender to move. */
bool goal_verb_attack(const GoalCall *call, Error *error);
bool goal_verb_defend(const GoalCall *call, Error *error);

/* Writes the attacker's certificate if one is asked for. `first` may be NO_MOVE. */
bool goal_verb_certify(const GoalCall *call, bool is_obtained, Move first, Error *error);

/* Returns an order as JSON, which is null for NO_ORDER. */
json_t *json_of_order(int order);

#endif
