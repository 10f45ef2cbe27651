/* Params, consts, lets and functions, each checked when it is first used. */
#ifndef ABG_CHECK_DEFINITION_H
#define ABG_CHECK_DEFINITION_H

#include "compiler/check/checker.h"

/* Opens a frame in which to check the symbol, which `call` uses. Returns false after reporting that the
 * symbol uses itself or lies too deep; otherwise close_frame() must follow. */
bool open_frame(Checker *checker, Frame *frame, const Symbol *symbol, Span call);
void close_frame(Checker *checker);

/* Checks a use of a definition's name alone. */
Term *check_definition_use(Checker *checker, Symbol *symbol, Span span);

/* Checks a NODE_CALL of a function; or of a procedure, whose type is then that of a condition. */
Term *check_function_call(Checker *checker, Symbol *symbol, const Node *call, bool is_statement);

/* Checks the definition if nothing has yet. A function's parameters then have no known types. */
void check_definition(Checker *checker, Symbol *symbol);

/* Checks a param's declaration in its open frame, and applies its setting. */
void check_param(Checker *checker, const Node *node, Definition *definition);

/* Returns whether each setting names a param. If not, the checker's `error` says so. */
bool check_setting_names(Checker *checker);

#endif
