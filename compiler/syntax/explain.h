/* Says, in the words of the language, why a declaration could not be read. */
#ifndef ABG_SYNTAX_EXPLAIN_H
#define ABG_SYNTAX_EXPLAIN_H

#include "compiler/syntax/build.h"
#include "compiler/syntax/layout.h"

/* Reports the token that the parser has just read. `expected` says, for each kind, whether it would fit. */
void explain_mistake(Parser *parser, const bool *expected);

/* Reports brackets that do not match. */
void explain_brackets(Parser *parser, const Stretch *stretch);

#endif
