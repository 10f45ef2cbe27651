/* The built-in values and functions. */
#ifndef ABG_CHECK_BUILTIN_H
#define ABG_CHECK_BUILTIN_H

#include "compiler/check/checker.h"
#include "runtime/base/spelling.h"

typedef struct Builtin Builtin;

/* Returns the built-in of that name, or NULL. */
const Builtin *builtin_find(const char *name);

/* Offers each built-in's name. */
void builtin_offer(Spelling *spelling);

/* Check a use of its name alone, and a NODE_CALL of it. */
Term *check_builtin_value(Checker *checker, const Builtin *builtin, const Node *name);
Term *check_builtin_call(Checker *checker, const Builtin *builtin, const Node *call);

#endif
