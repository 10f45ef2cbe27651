/* Statements and blocks. */
#ifndef ABG_CHECK_STATEMENT_H
#define ABG_CHECK_STATEMENT_H

#include "compiler/check/checker.h"

/* Appends the statements to `block`. The local names that they make stay in the frame. */
void check_statements(Checker *checker, Nodes nodes, Block *block);

/* Checks the body of a rule, or a `do` block, which may not be `written`. */
Action check_action(Checker *checker, const Node *body, bool may_be_written);

#endif
