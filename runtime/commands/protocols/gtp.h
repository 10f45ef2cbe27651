/* The Go Text Protocol, version 2, a line at a time. */
#ifndef ABG_COMMANDS_PROTOCOLS_GTP_H
#define ABG_COMMANDS_PROTOCOLS_GTP_H

#include "runtime/commands/command.h"
#include "runtime/commands/protocols/talk.h"

typedef struct Gtp Gtp;

/* Returns an engine for the command's program and options, or NULL with an error. The command outlives it. */
Gtp *gtp_open(Command *command, Voice voice, Error *error);

/* Answers a line, which it overwrites. Returns false after `quit`. */
bool gtp_take_line(Gtp *gtp, char *line);

/* Releases it. NULL is allowed. */
void gtp_close(Gtp *gtp);

#endif
