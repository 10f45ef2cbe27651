/* What to suggest to someone who has written a construct wrongly. */
#ifndef ABG_SYNTAX_ADVICE_H
#define ABG_SYNTAX_ADVICE_H

#include "compiler/syntax/token.h"

/* Returns an example of the declaration, or of the statement or clause, that begins so; or NULL. */
const char *advice_example(TokenKind first, bool is_in_block);

/* Returns the keyword that `word` was meant to be, among the kinds marked in `candidates`: one that is
 * spelt nearly so, or that has this name in other languages. Returns NULL if there is none. */
const char *advice_keyword(const char *word, const bool *candidates);

#endif
