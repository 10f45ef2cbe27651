/* The verbs that a host has, and the options that each takes. */
#ifndef ABG_COMMANDS_CATALOGUE_H
#define ABG_COMMANDS_CATALOGUE_H

#include "runtime/commands/command.h"

/* Returns the verb of this number, from 0, in the order of the help; or NULL beyond the last. */
const Verb *catalogue_verb(const Host *host, size_t index);

/* Returns the verb of this name, or NULL with an error. */
const Verb *catalogue_find(const Host *host, const char *name, Error *error);

/* Marks the options that the verb takes, in an array that starts out false. */
void catalogue_mark_options(const Host *host, const Verb *verb, bool accepted[OPTION_TOTAL]);

/* Returns whether a call of the verb names a GAME. */
static inline bool catalogue_takes_game(const Host *host, const Verb *verb) {
    return verb->needs != NEEDS_NOTHING && !host->program;
}

/* Append the way to call a verb, without a final newline; its help; and the help for all of them. */
void help_write_usage(const Host *host, const Verb *verb, Text *text);
void help_write_verb(const Host *host, const Verb *verb, Text *text);
void help_write_overview(const Host *host, Text *text);

#endif
