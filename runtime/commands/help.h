/* The text of the help. */
#ifndef ABG_COMMANDS_HELP_H
#define ABG_COMMANDS_HELP_H

#include "runtime/commands/command.h"

/* Append the way to call a verb, without a final newline; its help; and the help for all of them. */
void help_write_usage(const Host *host, const Verb *verb, Text *text);
void help_write_verb(const Host *host, const Verb *verb, Text *text);
void help_write_overview(const Host *host, Text *text);

#endif
