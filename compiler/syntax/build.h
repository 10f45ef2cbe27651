/* The state of the parser, and the constructors that the grammar's actions call. */
#ifndef ABG_SYNTAX_BUILD_H
#define ABG_SYNTAX_BUILD_H

#include "compiler/syntax/token.h"

/* The reading of one declaration. */
struct Parser {
    Diagnostics *diagnostics;
    Tokens tokens; /* as layout_filter() gives them */
    uint32_t next;
    const Token *before; /* the last token of the declaration before it, or NULL */
    Node *result;
    bool has_failed, is_too_high;
};

/* Reports an error, which makes the declaration a NODE_ERROR, and returns it to be filled in. */
Diagnostic *parser_report(Parser *parser, int code, Span span, const char *format, ...) PRINTF_LIKE(4);

/* Reports, once a declaration, that its tree is higher than MAX_TREE_HEIGHT. */
void parser_report_height(Parser *parser, Span span);

/* After a mistake, moves on to the end of the statement or clause that begins with `start`. */
void parser_skip_statement(Parser *parser, Span start);

/* Returns a copy of `node` in the arena, with its height worked out. */
Node *build(Parser *parser, Node node);

/* Return the leaf for a token. */
Node *build_name(Parser *parser, Span span);
Node *build_number(Parser *parser, Span span);
Node *build_string(Parser *parser, Span span);

/* Returns the list with the node added, unless that is NULL. */
Nodes build_append(Parser *parser, Nodes list, Node *node);

/* Returns a NODE_BINARY. Comparisons that chain are reported. */
Node *build_binary(Parser *parser, Span span, Node *left, Operation operation, Node *right);

/* Returns a NODE_BINDER, from bindings that were read as `in` comparisons. Any other is reported. */
Node *build_binder(Parser *parser, Span span, Nodes bindings, Node *value);

/* Returns the node, now in parentheses that take up `span`. */
Node *build_parenthesised(Node *node, Span span);

/* Returns a target or a piece's line, extended to `span` by the words that stand before it. */
Node *build_extended(Parser *parser, const Node *node, Span span, Node *label, bool is_compulsory);

#endif
