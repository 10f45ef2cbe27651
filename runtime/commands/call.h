/* Reads the arguments of one verb. It is apart from the table of verbs, so that libabg links only those that
 * it offers. */
#ifndef ABG_COMMANDS_CALL_H
#define ABG_COMMANDS_CALL_H

#include "runtime/commands/command.h"

/* Marks the options that the verb takes, in an array that starts out false. */
void call_mark_options(const Host *host, const Verb *verb, bool accepted[OPTION_TOTAL]);

/* Returns whether a call of the verb names a GAME. */
static inline bool call_takes_game(const Host *host, const Verb *verb) {
    return verb->needs != NEEDS_NOTHING && !host->program;
}

/* Sets the options, the path and the operands of a command that has its host and verb, from the arguments
 * after the verb. With --help, what is missing is no fault. Call options_free() in either case. */
bool call_read(Command *command, int count, char *const *arguments, Error *error);

/* Fails if an option that the verb needs is missing, or two do not go together. call_read() checks this. */
bool call_check_options(const Command *command, Error *error);

/* Returns a budget, not yet started, with the limits that the options set. */
Budget call_budget(const Options *options);

#endif
