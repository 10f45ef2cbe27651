/* What surrounds a place in a file: its declaration, its brackets and the local names. It is read from
 * tokens, since the declaration that is being typed seldom has a tree. */
#ifndef ABG_DRIVER_LSP_SURROUNDINGS_H
#define ABG_DRIVER_LSP_SURROUNDINGS_H

#include "compiler/driver/lsp/document.h"

enum { MOST_LOCALS = 256 };

typedef struct {
    const Token *token;
    uint32_t depth;  /* of the brackets round it */
    bool is_pending; /* its own value or domain is still being given, in which it hides nothing */
} LocalName;

typedef struct {
    const Token *word;    /* the one that the place touches, or NULL */
    const Token *before;  /* the token before the word or the place, or NULL */
    const Token *heading; /* the declaration's first word but `neutral` and `compulsory`; NULL between them */
    uint32_t depth;
    bool begins_statement; /* or a clause, or at depth 0 a declaration */
    bool is_in_text;       /* a comment or a string */
    Space space;           /* where a name here is looked for first */
    LocalName locals[MOST_LOCALS];
    uint32_t local_count; /* the later hide the earlier */
} Surroundings;

/* Describes an offset in a document that has a module. */
void surroundings_read(const Analysis *analysis, uint32_t offset, Surroundings *here);

/* Returns the kind of a token, or TOKEN_EOF for NULL. */
static inline TokenKind kind_of(const Token *token) {
    return token ? token->kind : TOKEN_EOF;
}

#endif
