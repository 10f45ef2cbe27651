#include "compiler/syntax/build.h"

#include "compiler/syntax/character.h"
#include "compiler/syntax/codes.h"
#include "compiler/syntax/scan.h"

Diagnostic *parser_report(Parser *parser, int code, Span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_format_list(parser->diagnostics->arena, format, arguments);
    va_end(arguments);
    parser->has_failed = true;
    return diagnose(parser->diagnostics, SEVERITY_ERROR, code, span, "%s", message);
}

void parser_report_height(Parser *parser, Span span) {
    if (!parser->is_too_high)
        parser_report(parser, SYNTAX_NESTING, span, "more than %d operations are chained here",
                      MAX_TREE_HEIGHT)
            ->help = "give part of it a name with `const` or `let`, or write its members as a list or a set";
    parser->is_too_high = true;
}

void parser_skip_statement(Parser *parser, Span start) {
    const Token *tokens = parser->tokens.items;
    const uint32_t mistake = parser->next - 1;
    uint32_t index = mistake;
    while (index > 0 && tokens[index - 1].span.start >= start.start)
        index--;
    for (uint32_t depth = 0; index < parser->tokens.count; index++) {
        const TokenKind kind = tokens[index].kind;
        if (depth == 0 && index >= mistake && (kind == TOKEN_END || token_is_closer(kind)))
            break;
        depth += token_is_opener(kind);
        depth -= token_is_closer(kind);
    }
    parser->next = index;
}

static void rise_above(const Node *child, void *context) {
    Node *parent = context;
    if (child->height >= parent->height)
        parent->height = child->height + 1;
}

Node *build(Parser *parser, Node node) {
    node_visit_children(&node, rise_above, &node);
    if (node.height > MAX_TREE_HEIGHT) {
        parser_report_height(parser, node.span);
        node.height = MAX_TREE_HEIGHT;
    }
    return arena_copy(parser->diagnostics->arena, &node, 1, sizeof node);
}

Node *build_name(Parser *parser, Span span) {
    const char *text = arena_string(parser->diagnostics->arena, span_bytes(span), span_length(span));
    return build(parser, (Node){.kind = NODE_NAME, .span = span, .text = text});
}

Node *build_number(Parser *parser, Span span) {
    return build(parser, (Node){.kind = NODE_NUMBER, .span = span, .number = scan_digits(span)});
}

Node *build_string(Parser *parser, Span span) {
    char *text = arena_allocate(parser->diagnostics->arena, span_length(span), 1);
    char *end = text;
    for (uint32_t i = 1; i + 1 < span_length(span); i++) {
        i += span_bytes(span)[i] == '\\';
        *end++ = span_bytes(span)[i];
    }
    return build(parser, (Node){.kind = NODE_STRING, .span = span, .text = text});
}

Nodes build_append(Parser *parser, Nodes list, Node *node) {
    if (node)
        ARENA_APPEND(parser->diagnostics->arena, list.items, list.count, node);
    return list;
}

static bool is_comparison(Operation operation) {
    return operation >= OPERATION_EQUAL && operation <= OPERATION_NOT_IN;
}

static bool is_bare_comparison(const Node *node) {
    return node->kind == NODE_BINARY && is_comparison(node->operation) && !node->is_parenthesised;
}

static void report_chain(Parser *parser, Span span, const Node *first) {
    Arena *arena = parser->diagnostics->arena;
    const Span middle = first->right->span;
    Diagnostic *diagnostic = parser_report(parser, SYNTAX_CHAIN, span, "comparisons cannot be chained");
    diagnostic->help = arena_format(arena, "compare twice: `%s and %s`", span_excerpt(arena, first->span),
                                    span_excerpt(arena, (Span){span.source, middle.start, span.end}));
    if (middle.end == first->span.end)
        diagnostic_fix(diagnostic, (Span){span.source, middle.end, middle.end},
                       arena_format(arena, " and %.*s", (int)span_length(middle), span_bytes(middle)));
}

Node *build_binary(Parser *parser, Span span, Node *left, Operation operation, Node *right) {
    if (is_comparison(operation) && is_bare_comparison(left) && !is_bare_comparison(left->left))
        report_chain(parser, span, left);
    return build(
        parser,
        (Node){.kind = NODE_BINARY, .span = span, .left = left, .operation = operation, .right = right});
}

Node *build_binder(Parser *parser, Span span, Nodes bindings, Node *value) {
    for (uint32_t i = 0; i < bindings.count; i++) {
        const Node *read = bindings.items[i];
        if (!is_bare_comparison(read) || read->operation != OPERATION_IN || read->left->kind != NODE_NAME) {
            parser_report(parser, SYNTAX_BINDER, read->span,
                          "before the colon, each part is a name, `in` and a domain")
                ->help = "write it like this: `all(x in 1..3, p in my.pieces: CONDITION)`";
            break;
        }
        bindings.items[i] = build(
            parser,
            (Node){.kind = NODE_BINDING, .span = read->span, .name = read->left, .domain = read->right});
    }
    return build(parser, (Node){.kind = NODE_BINDER, .span = span, .items = bindings, .value = value});
}

Node *build_parenthesised(Node *node, Span span) {
    node->is_parenthesised = true;
    if (node->kind != NODE_NAME)
        node->span = span;
    return node;
}

Node *build_extended(Parser *parser, const Node *node, Span span, Node *label, bool is_compulsory) {
    Node extended = *node;
    extended.span = span;
    extended.label = label;
    extended.is_compulsory = is_compulsory;
    return build(parser, extended);
}
