/* Runs a verb that needs a game: chooses the engine, sets the budget and goes through --each. */
#ifndef ABG_COMMANDS_JOB_H
#define ABG_COMMANDS_JOB_H

#include "runtime/commands/command.h"
#include "runtime/engine/engine.h"

/* Returns the engine that --engine and the verb's pace call for. */
EngineChoice job_choose_engine(const Command *command);

/* Runs the verb on the command's program, prints each answer and returns the exit status. */
Status job_run(Command *command);

/* Runs `verb` in place of the command's own, on a copy of a running command that has been given another
 * program. It prints nothing. */
bool job_run_within(Command *copy, bool (*verb)(Command *command, Error *error), Error *error);

/* Lets the command go on after a Ctrl-C, and take the next one as it took the first. */
void job_forgive_interrupt(Command *command);

#endif
