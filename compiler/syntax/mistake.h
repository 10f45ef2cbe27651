/* A token that the grammar has no place for, and what stands round it. */
#ifndef ABG_SYNTAX_MISTAKE_H
#define ABG_SYNTAX_MISTAKE_H

#include "compiler/syntax/build.h"

enum { KIND_COUNT = TOKEN_OPEN_INDEX + 1 };

typedef struct {
    Parser *parser;
    Arena *arena;
    const Token *found;
    const Token *first;  /* of the statement, clause or declaration in which it stands */
    const Token *opener; /* of the innermost brackets that it stands in, within that; or NULL */
    bool is_in_block;
    const bool *expected;
    bool wanted[KIND_COUNT]; /* the same, without those that would only make a value longer */
} Mistake;

/* Reports it as the most likely slip of those that it fits. */
void mistake_report(const Mistake *mistake);

#endif
