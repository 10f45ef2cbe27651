/* The verbs that a host has. */
#ifndef ABG_COMMANDS_CATALOGUE_H
#define ABG_COMMANDS_CATALOGUE_H

#include "runtime/commands/command.h"

/* Returns the verb of this number, from 0, in the order of the help; or NULL beyond the last. */
const Verb *catalogue_verb(const Host *host, size_t index);

/* Returns the verb of this name, or NULL with an error. */
const Verb *catalogue_find(const Host *host, const char *name, Error *error);

#endif
