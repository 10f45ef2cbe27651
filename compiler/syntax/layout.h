/* Between the scanner and the parser: where declarations end, and which line ends count. */
#ifndef ABG_SYNTAX_LAYOUT_H
#define ABG_SYNTAX_LAYOUT_H

#include "compiler/syntax/token.h"

typedef enum {
    BRACKETS_MATCH,
    BRACKETS_UNCLOSED,
    BRACKETS_UNOPENED,
    BRACKETS_MIXED,
    BRACKETS_TOO_DEEP
} Brackets;

/* The tokens of one declaration. */
typedef struct {
    const Token *first, *end;
    Brackets brackets;
    const Token *opener; /* at fault if they are unclosed, mixed or too deep */
    const Token *closer; /* at fault if they are unopened or mixed */
} Stretch;

/* Returns the declaration that begins at `first`, which is neither `;` nor the end of the file. One
 * that is left open ends before the next line that reads as a declaration. */
Stretch layout_declaration(const Token *first);

/* Returns the tokens that the grammar reads, written to `room`, which holds twice as many as the
 * stretch and one more. Its brackets must match. Each statement but a block's last gains a TOKEN_END. */
Tokens layout_filter(const Stretch *stretch, Token *room);

/* Returns whether the line that this token begins reads as the start of a declaration. */
bool layout_begins_declaration(const Token *token);

#endif
