/* Expressions. Each function returns a term, which has failed if there is an error in it. */
#ifndef ABG_CHECK_EXPRESSION_H
#define ABG_CHECK_EXPRESSION_H

#include "compiler/check/convert.h"

enum { MAX_LIST_LENGTH = 1 << 16 };

/* Return the expression with its own type, or converted to another. */
Term *check_expression(Checker *checker, const Node *node);
Term *check_as(Checker *checker, const Node *node, TypeTag tag);

/* Returns each of the expressions with its own type. */
Terms check_expressions(Checker *checker, Nodes nodes);

/* Returns whether the arguments or members are a binder. */
bool has_binder(const Node *node);

/* Returns whether a call or `then` has `count` arguments. Otherwise it reports so, with `usage` as help. */
bool check_argument_count(Checker *checker, const Node *call, uint32_t count, const char *usage);

/* Returns the type of a list of `member`; the error type after reporting that lists nest too deeply. */
const Type *check_list_type(Checker *checker, Span span, const Type *member);

/* Checks a NODE_UNARY or a NODE_BINARY. */
Term *check_operator(Checker *checker, const Node *node);

/* Applies a binary operation to checked operands. */
Term *apply_operation(Checker *checker, Operation operation, Span span, Term *left, Term *right);

/* Checks a call, list or set that holds a binder, as the binder `tag`. */
Term *check_binder(Checker *checker, const Node *node, TermTag tag);

#endif
