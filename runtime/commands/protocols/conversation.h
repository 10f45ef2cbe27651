/* Holds an engine's conversation on standard input and output. */
#ifndef ABG_COMMANDS_PROTOCOLS_CONVERSATION_H
#define ABG_COMMANDS_PROTOCOLS_CONVERSATION_H

#include "runtime/commands/command.h"
#include "runtime/commands/protocols/talk.h"

/* The options of a verb that does so. */
#define CONVERSATION_OPTIONS                                                                                 \
    OPTION_LIST(OPTION_AGENT, OPTION_ENGINE, OPTION_TIME, OPTION_NODES, OPTION_MEMORY, OPTION_THREADS,       \
                OPTION_SEED)

/* Sets `voice` to one that writes to standard output at once. Fails if the call asks for JSON there. */
bool conversation_begin(const Command *command, Voice *voice, Error *error);

/* Gives `take` each line, which any of `ends` closes, until it returns false or the input or the output ends.
 * Fails on a line that is too long to hold. */
bool conversation_hold(const char *ends, bool (*take)(void *engine, char *line), void *engine, Error *error);

#endif
