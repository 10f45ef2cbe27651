#include "compiler/syntax/explain.h"

#include "compiler/syntax/codes.h"
#include "compiler/syntax/mistake.h"

/* A brace after a value opens a block. After a keyword that is also a name, it may open a set. */
static bool opens_block(const Token *brace, const Token *start) {
    if (brace->kind != TOKEN_OPEN_CURLY || brace == start || start->kind == TOKEN_ENUM)
        return false;
    const TokenKind before = brace[-1].kind;
    if (before == TOKEN_ELSE)
        return brace - 1 > start && brace[-2].kind == TOKEN_CLOSE_CURLY;
    const bool takes_value = token_is_piece_word(before) || before == TOKEN_WHEN || before == TOKEN_AT;
    const bool is_clause =
        brace - 1 > start && (brace[-2].kind == TOKEN_END || brace[-2].kind == TOKEN_OPEN_CURLY);
    return token_ends_value(before) && !takes_value && !is_clause;
}

static void find_statement(Mistake *mistake) {
    const Token *start = mistake->parser->tokens.items;
    const Token *token = mistake->found;
    for (uint32_t depth = 0; token > start; token--) {
        const Token *before = token - 1;
        if (depth == 0 && (before->kind == TOKEN_END || opens_block(before, start)))
            break;
        if (token_is_closer(before->kind))
            depth++;
        else if (token_is_opener(before->kind) && depth > 0)
            depth--;
        else if (token_is_opener(before->kind) && !mistake->opener)
            mistake->opener = before;
    }
    mistake->first = token;
    mistake->is_in_block = token > start;
}

static void find_wanted(Mistake *mistake) {
    const bool follows_value = mistake->expected[TOKEN_STAR];
    for (TokenKind kind = TOKEN_EOF; kind <= TOKEN_OPEN_INDEX; kind++) {
        const bool extends_value = token_is_binary(kind) || kind == TOKEN_DOT || kind == TOKEN_OPEN_ROUND ||
                                   kind == TOKEN_OPEN_SQUARE;
        const bool begins_statement = kind == TOKEN_THEN && mistake->expected[TOKEN_PUT];
        mistake->wanted[kind] =
            mistake->expected[kind] && !(follows_value && extends_value) && !begins_statement;
    }

    /* Before a target's `when`, a label's colon or `for` would fit too, but neither is needed. */
    if (mistake->wanted[TOKEN_WHEN] && mistake->wanted[TOKEN_FOR] && !mistake->wanted[TOKEN_NAME])
        mistake->wanted[TOKEN_FOR] = mistake->wanted[TOKEN_COLON] = false;
}

/* Returns whether the scanner has already reported something in the statement. */
static bool is_reported(const Mistake *mistake) {
    for (const Token *token = mistake->first; token <= mistake->found || !token_is_end(token->kind);
         token++) {
        if (token->is_faulty)
            return true;
        if (token->kind == TOKEN_EOF || (token > mistake->found && token->starts_line))
            break;
    }
    return false;
}

void explain_mistake(Parser *parser, const bool *expected) {
    Mistake mistake = {
        .parser = parser,
        .arena = parser->diagnostics->arena,
        .found = &parser->tokens.items[parser->next - 1],
        .expected = expected,
    };
    parser->has_failed = true;
    if (parser->diagnostics->error_count >= MAX_DIAGNOSTICS)
        return;
    find_statement(&mistake);
    find_wanted(&mistake);
    if (!is_reported(&mistake))
        mistake_report(&mistake);
}

void explain_brackets(Parser *parser, const Stretch *stretch) {
    Arena *arena = parser->diagnostics->arena;
    const Token *opener = stretch->opener;
    const Token *closer = stretch->closer;
    Diagnostic *diagnostic;
    switch (stretch->brackets) {
    case BRACKETS_MATCH: break;
    case BRACKETS_TOO_DEEP:
        parser_report(parser, SYNTAX_NESTING, opener->span, "brackets are nested more than %d deep here",
                      MAX_NESTING)
            ->help = "give the inner part a name with `const`, `let` or `fn`";
        break;
    case BRACKETS_UNCLOSED:
        parser_report(parser, SYNTAX_UNCLOSED, opener->span, "this `%s` is never closed",
                      token_text(opener->kind))
            ->help = arena_format(arena, "put `%s` after the last thing that belongs inside it",
                                  token_text(token_closer(opener->kind)));
        break;
    case BRACKETS_UNOPENED:
        parser_report(parser, SYNTAX_UNOPENED, closer->span, "this `%s` closes nothing",
                      token_text(closer->kind))
            ->help = "delete it, or put in the bracket that opens it";
        break;
    case BRACKETS_MIXED:
        diagnostic = parser_report(parser, SYNTAX_UNCLOSED, closer->span, "expected `%s` here, not `%s`",
                                   token_text(token_closer(opener->kind)), token_text(closer->kind));
        diagnostic_relate(parser->diagnostics, diagnostic, opener->span, "this is still open");
        diagnostic->help = "close each bracket with one of its own shape, the innermost first";
        break;
    }
}
