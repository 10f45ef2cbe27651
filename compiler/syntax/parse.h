/* From source text to a syntax tree. */
#ifndef ABG_SYNTAX_PARSE_H
#define ABG_SYNTAX_PARSE_H

#include "compiler/syntax/diagnostics.h"
#include "compiler/syntax/tree.h"

enum { MAX_SOURCE_BYTES = 4 << 20 };

/* Returns the file's NODE_FILE, never NULL, allocated in the diagnostics' arena. `source` must outlive
 * it. Each mistake is reported, and a declaration that holds one becomes a NODE_ERROR, so no other
 * node is ever incomplete. Errors that a later stage finds in such a tree may be mere consequences. */
const Node *parse_source(const Source *source, Diagnostics *diagnostics);

#endif
