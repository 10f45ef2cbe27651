/* What the fuzzers of UCI and GTP share. */
#ifndef ABG_FUZZ_ENGINE_H
#define ABG_FUZZ_ENGINE_H

#include "runtime/commands/command.h"

/* Takes the first byte of an input as fuzz_take_game() does, and fills in a call with a budget of a few
 * nodes. A name without settings can be compiled again; one with them is as a built executable, which is far
 * quicker. */
void fuzz_take_call(const char *const *names, const uint8_t **bytes, size_t *length, Host *host,
                    Command *command);

#endif
