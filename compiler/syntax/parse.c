#include "compiler/syntax/parse.h"

#include "compiler/syntax/explain.h"

static bool has_faulty_token(const Stretch *stretch) {
    for (const Token *token = stretch->first; token < stretch->end; token++) {
        if (token->is_faulty)
            return true;
    }
    return false;
}

static Node *error_node(Parser *parser, const Stretch *stretch) {
    const Token *word = stretch->first;
    if (word->kind == TOKEN_NEUTRAL || word->kind == TOKEN_COMPULSORY)
        word++;
    const bool has_name = word + 1 < stretch->end && token_is_name(word[1].kind);
    const Span span = {word->span.source, stretch->first->span.start, stretch->end[-1].span.end};
    return build(
        parser,
        (Node){.kind = NODE_ERROR, .span = span, .name = has_name ? build_name(parser, word[1].span) : NULL});
}

static Node *parse_declaration(Parser *parser, const Stretch *stretch, Token *room) {
    parser->has_failed = has_faulty_token(stretch);
    if (stretch->brackets == BRACKETS_MATCH) {
        parser->tokens = layout_filter(stretch, room);
        parser->has_failed |= grammar_parse(parser) != 0;
    } else if (!parser->has_failed) {
        explain_brackets(parser, stretch);
    }
    return parser->has_failed ? error_node(parser, stretch) : parser->result;
}

/* After a mistake, what is left of a declaration's block would only give more errors. */
static const Token *skip_remains(const Token *token, uint32_t indent) {
    for (; token->kind != TOKEN_EOF; token++) {
        if (!token->starts_line)
            continue;
        const bool is_inner_word = token_is_statement_word(token->kind);
        if (layout_begins_declaration(token) && (token->indent <= indent || !is_inner_word))
            break;
        const bool may_be_misspelt = token->kind == TOKEN_NAME && token_is_name(token[1].kind);
        if (token->indent <= indent && (may_be_misspelt || token_is_declaration_word(token->kind)))
            break;
    }
    return token;
}

const Node *parse_source(const Source *source, Diagnostics *diagnostics) {
    Arena *arena = diagnostics->arena;
    const Tokens tokens = scan_source(source, false, diagnostics);
    Token *room = ARENA_ARRAY(arena, Token, 2 * (size_t)tokens.count + 1);
    Node *file = ARENA_NEW(arena, Node);
    *file = (Node){.kind = NODE_FILE, .span = {source, 0, tokens.items[tokens.count].span.end}};

    const Token *token = tokens.items;
    uint32_t indent = token->indent; /* of the last sound declaration */
    while (token->kind != TOKEN_EOF && diagnostics->error_count < MAX_DIAGNOSTICS) {
        if (token->kind == TOKEN_SEMICOLON) {
            token++;
            continue;
        }
        const Stretch stretch = layout_declaration(token);
        Parser parser = {.diagnostics = diagnostics, .before = token > tokens.items ? token - 1 : NULL};
        file->items = build_append(&parser, file->items, parse_declaration(&parser, &stretch, room));
        if (!parser.has_failed)
            indent = token->indent;
        token = parser.has_failed ? skip_remains(stretch.end, indent) : stretch.end;
    }
    return file;
}
