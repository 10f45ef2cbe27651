/* Reads lines from standard input. On a terminal libedit gives editing, history and completion; it is
 * loaded when needed, so that no executable depends on it. */
#ifndef ABG_COMMANDS_PLAY_PROMPT_H
#define ABG_COMMANDS_PLAY_PROMPT_H

#include <signal.h>
#include <stdio.h>

#include "runtime/base/text.h"

typedef struct Prompt Prompt;

/* Appends the words that Tab may complete, each followed by a NUL. */
typedef void Vocabulary(void *context, Text *words);

/* Returns a reader that prompts on `output`, or NULL without memory. */
Prompt *prompt_new(FILE *output, Vocabulary *vocabulary, void *context);

/* Releases it. NULL is allowed. */
void prompt_free(Prompt *prompt);

/* Returns whether the lines come from a terminal. */
bool prompt_is_interactive(const Prompt *prompt);

/* Returns why a terminal has no line editing, naming the package to install; or NULL. */
const char *prompt_lack(const Prompt *prompt);

/* Shows `label` on a terminal, and replaces `line` with the next line as trimmed UTF-8. Returns false at the
 * end of the input, or once `*interrupted` is set. */
bool prompt_read(Prompt *prompt, const char *label, const volatile sig_atomic_t *interrupted, Text *line);

#endif
