/* What `solve` does with strategies, and what `verify` shares with it. */
#ifndef ABG_COMMANDS_PROOFS_STRATEGIES_H
#define ABG_COMMANDS_PROOFS_STRATEGIES_H

#include "runtime/commands/command.h"
#include "runtime/search/strategy/certify.h"

/* Returns whether --certificate or --tree was given. */
bool strategies_are_wanted(const Command *command);

/* Refuses options that do not go with those two, before any work is done. */
bool strategies_check_options(const Command *command, Error *error);

/* Makes the strategies of a solution, if they are wanted, and presents them. */
bool strategies_of_solution(Command *command, const SolveRequest *request, const Solution *solution,
                            Error *error);

/* Adds the trees of a certificate's strategies to the answer, and saves it if that was asked for. */
bool strategies_present(Command *command, Certificate *certificate, const Finding *findings, Error *error);

/* Appends a claim that has been checked to the text, and returns it as JSON. */
json_t *strategies_describe(Command *command, Claim claim, Finding finding);

#endif
