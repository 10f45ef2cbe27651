/* The checks that `verify` makes. Each adds to the answer, and clears `*holds` if it finds a flaw. */
#ifndef ABG_COMMANDS_PROOFS_VERIFY_H
#define ABG_COMMANDS_PROOFS_VERIFY_H

#include "runtime/commands/command.h"

/* Replays a certificate's strategies against every opposing move. */
bool verify_certificate(Command *command, const char *path, bool *holds, Error *error);

/* Checks the file's own claims and mappings. */
bool verify_claims(Command *command, bool *holds, Error *error);

#endif
