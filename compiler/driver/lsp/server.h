/* The language server: JSON-RPC messages with their headers come in as bytes, and go out through a function.
 */
#ifndef ABG_DRIVER_LSP_SERVER_H
#define ABG_DRIVER_LSP_SERVER_H

#include "runtime/commands/protocols/talk.h"

typedef struct Lsp Lsp;

/* Returns a server that has heard nothing yet, or NULL without memory. */
Lsp *lsp_new(Voice voice);

/* Releases it. NULL is allowed. */
void lsp_free(Lsp *lsp);

/* Takes more of the input, cut anywhere, and acts on each message that it completes. Fails on a header that
 * cannot be read, after which no later message can be found. */
bool lsp_take_bytes(Lsp *lsp, const char *bytes, size_t length, Error *error);

/* Acts on one message, without its header. */
void lsp_take_message(Lsp *lsp, const char *bytes, size_t length);

/* Publishes the diagnostics that have changed. Call it when no input is waiting, so that a burst of typing is
 * checked only once. */
void lsp_publish(Lsp *lsp);

/* Return whether the editor has sent `shutdown`, and `exit`. */
bool lsp_is_shut_down(const Lsp *lsp);
bool lsp_has_exited(const Lsp *lsp);

#endif
