/* Example calls of each verb, from the table in examples.def. */
#ifndef ABG_COMMANDS_EXAMPLES_H
#define ABG_COMMANDS_EXAMPLES_H

#include "runtime/commands/command.h"

typedef struct {
    const char *verb;
    const char *game;      /* with its params; "" if the verb takes none */
    const char *arguments; /* as typed in a shell */
    const char *purpose;
} Example;

/* Returns the verb's example that follows `previous`, or its first if that is NULL; or NULL if none does. */
const Example *example_next(const Verb *verb, const Example *previous);

/* Appends the example as it is typed for this host, without a newline. */
void example_write(const Host *host, const Example *example, Text *text);

#endif
