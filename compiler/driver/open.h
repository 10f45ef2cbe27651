/* Opens the GAME of a command: a source file, a compiled file or a bundled example. */
#ifndef ABG_DRIVER_OPEN_H
#define ABG_DRIVER_OPEN_H

#include "compiler/driver/compile.h"
#include "runtime/commands/command.h"

/* Makes the request to compile the command's GAME with its options. Fails if one names no optimisation. */
bool open_request(const Command *command, CompileRequest *request, Error *error);

/* Returns the program, to be released with program_free(), or NULL with an error. The compiler's
 * errors, but not its warnings, go to the command's remarks and to `diagnostics` in its JSON. */
Program *open_game(Command *command, Error *error);

/* The same, as the `reload` of a Host. */
Program *open_watched(Command *command, Text *paths, bool *is_source, Error *error);

/* The same for the contents of a source file or a compiled one. The command's path only names them. */
Program *open_contents(Command *command, const char *bytes, size_t length, Error *error);

#endif
