/* libedit, loaded at run time. */
#ifndef ABG_COMMANDS_PLAY_EDITOR_H
#define ABG_COMMANDS_PLAY_EDITOR_H

#include "runtime/commands/play/prompt.h"

typedef struct Editor Editor;

/* Returns an editor on standard input, or NULL and in `*lack` what is missing. */
Editor *editor_open(FILE *output, Vocabulary *vocabulary, void *context, const char **lack);

/* Releases it. NULL is allowed. */
void editor_close(Editor *editor);

/* Appends the line that the user types after `label`. Returns false on Ctrl-D, or on Ctrl-C, which sets
 * `*interrupted`. */
bool editor_read(Editor *editor, const char *label, const volatile sig_atomic_t *interrupted, Text *line);

#endif
