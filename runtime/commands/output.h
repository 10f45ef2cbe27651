/* Prints a command's answer, its errors and its progress. */
#ifndef ABG_COMMANDS_OUTPUT_H
#define ABG_COMMANDS_OUTPUT_H

#include "runtime/commands/command.h"

/* Throws away the answer so far. */
void output_discard(Command *command);

/* Prints the answer and the error, which is NULL if there is none, and discards the answer. Returns
 * the exit status that they call for. With --each the answer takes one line. */
Status output_deliver(Command *command, const Error *error);

/* Prints a message on standard error. It may quote the user's text, which cannot steer the terminal. */
void output_complain(const Command *command, const char *message);

/* Returns whether standard output has failed, so that there is no point in going on. */
bool output_has_failed(void);

/* Makes the budget show progress on standard error, if that is a terminal; and wipes that line. */
void output_watch(Budget *budget);
void output_unwatch(const Budget *budget);

#endif
