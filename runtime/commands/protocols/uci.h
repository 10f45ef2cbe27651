/* The Universal Chess Interface, a line at a time. */
#ifndef ABG_COMMANDS_PROTOCOLS_UCI_H
#define ABG_COMMANDS_PROTOCOLS_UCI_H

#include "runtime/commands/command.h"
#include "runtime/commands/protocols/talk.h"

typedef struct Uci Uci;

/* Returns an engine for the command's program and options, or NULL with an error. The command outlives it. */
Uci *uci_open(Command *command, Voice voice, Error *error);

/* Acts on a line, which it overwrites. A search goes on in a thread. Returns false after `quit`. */
bool uci_take_line(Uci *uci, char *line);

/* Waits for a search that has a limit, stops any other, and releases the engine. NULL is allowed. */
void uci_close(Uci *uci);

#endif
