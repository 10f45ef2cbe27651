/* What there is to say about a word: how it is declared or used, and its documentation. */
#ifndef ABG_DRIVER_LSP_DESCRIBE_H
#define ABG_DRIVER_LSP_DESCRIBE_H

#include "compiler/driver/lsp/surroundings.h"

/* One of the language's own words, from words.def. */
typedef struct {
    TokenKind place; /* TOKEN_NAME for a built-in name */
    const char *word, *usage, *meaning;
} Explanation;

/* The last has a NULL word. */
extern const Explanation explanations[];

/* Returns whether it may begin the declaration, clause or statement that begins here. */
bool explanation_opens(const Explanation *explanation, const Surroundings *here);

/* Returns the first line of a declaration, without its block. */
Span describe_heading(const Node *declaration);

/* Appends the comment lines just above a declaration and the comment after its first line, as one paragraph.
 */
void describe_comments(const Node *declaration, Text *text);

#endif
