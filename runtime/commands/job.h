/* Runs a verb that needs a game: chooses the engine, sets the budget and goes through --each. */
#ifndef ABG_COMMANDS_JOB_H
#define ABG_COMMANDS_JOB_H

#include "runtime/commands/command.h"

/* Runs the verb on the command's program, prints each answer and returns the exit status. */
Status job_run(Command *command);

#endif
