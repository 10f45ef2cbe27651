#include "compiler/syntax/layout.h"

/* What is known at a place in a declaration. */
typedef struct {
    const Token *first;
    const Token *openers[MAX_NESTING];
    uint32_t depth;
    uint32_t flat_depth; /* how many of the openers are not braces */
    uint32_t open_ifs;   /* how many `if`s of this statement could still take a `then` */
} Walk;

static void walk_over(Walk *walk, const Token *token) {
    if (token_is_opener(token->kind)) {
        walk->openers[walk->depth++] = token;
        walk->flat_depth += token->kind != TOKEN_OPEN_CURLY;
    } else if (token_is_closer(token->kind)) {
        walk->depth--;
        walk->flat_depth -= token->kind != TOKEN_CLOSE_CURLY;
    }
    if (token->kind == TOKEN_IF)
        walk->open_ifs++;
    else if (token->kind == TOKEN_THEN && walk->open_ifs > 0)
        walk->open_ifs--;
    else if (token->kind == TOKEN_OPEN_CURLY && token != walk->first && token_ends_value(token[-1].kind))
        walk->open_ifs = 0;
}

static bool takes_when(const Walk *walk) {
    const TokenKind first = walk->first->kind;
    return first == TOKEN_TARGET || first == TOKEN_REPETITION || first == TOKEN_GOAL ||
           first == TOKEN_STRATEGY;
}

static bool wants_more(const Walk *walk, const Token *last) {
    switch (last->kind) {
    case TOKEN_NOT:
    case TOKEN_THEN:
    case TOKEN_ELSE:
    case TOKEN_COMMA:
    case TOKEN_COLON: return true;
    case TOKEN_WHEN: return takes_when(walk);
    default: return token_is_binary(last->kind) || token_is_assignment(last->kind);
    }
}

static bool goes_on(const Walk *walk, const Token *token) {
    switch (token->kind) {
    case TOKEN_ELSE:
    case TOKEN_AND:
    case TOKEN_OR:
    case TOKEN_BAR:
    case TOKEN_AMPERSAND:
    case TOKEN_ARROW:
    case TOKEN_OPEN_CURLY: return true;
    case TOKEN_THEN: return walk->open_ifs > 0;
    case TOKEN_WHEN: return takes_when(walk);
    case TOKEN_DO: return token[1].kind == TOKEN_OPEN_CURLY;
    default: return false;
    }
}

/* Returns whether a statement ends just before this token, which is not the first. */
static bool is_break(const Walk *walk, const Token *token) {
    if (token->kind == TOKEN_SEMICOLON)
        return true;
    return token->starts_line && walk->flat_depth == 0 && !wants_more(walk, token - 1) &&
           !goes_on(walk, token);
}

bool layout_begins_declaration(const Token *token) {
    if (!token->starts_line || !token_is_declaration_word(token->kind) || token[1].starts_line)
        return false;
    const TokenKind next = token[1].kind;
    if (token->kind == TOKEN_START || token->kind == TOKEN_RESOLVE || token->kind == TOKEN_SETTLE)
        return next == TOKEN_OPEN_CURLY;
    if (token->kind == TOKEN_FORBID)
        return next != TOKEN_COMMA;
    if (token->kind == TOKEN_COMPULSORY)
        return next == TOKEN_MOVE;
    const bool joins_values =
        next == TOKEN_ON || next == TOKEN_TO || next == TOKEN_FROM || next == TOKEN_WHEN;
    return (token_is_name(next) && !joins_values) || token_is_literal(next);
}

/* Some words of declarations also begin the statements of a block, or the clauses of a mapping. */
static bool may_begin_inner_line(const Walk *walk, TokenKind kind) {
    const bool is_mapping_word = kind == TOKEN_MOVE || kind == TOKEN_CONST || kind == TOKEN_FN;
    return token_is_statement_word(kind) || (walk->first->kind == TOKEN_MAPPING && is_mapping_word);
}

/* A block need not be indented. */
static bool is_cut(const Walk *walk, const Token *token, bool cuts_at_statements) {
    if (token->indent > walk->first->indent || !layout_begins_declaration(token))
        return false;
    return cuts_at_statements || walk->depth == walk->flat_depth || !may_begin_inner_line(walk, token->kind);
}

/* Returns whether the bracket fits, after noting the fault in the stretch if it does not. */
static bool fits(const Walk *walk, const Token *token, Stretch *stretch) {
    const Token *opener = walk->depth ? walk->openers[walk->depth - 1] : NULL;
    if (token_is_opener(token->kind) && walk->depth == MAX_NESTING) {
        stretch->brackets = BRACKETS_TOO_DEEP;
        stretch->opener = token;
    } else if (token_is_closer(token->kind) && (!opener || token_closer(opener->kind) != token->kind)) {
        const bool closes_block = token->kind == TOKEN_CLOSE_CURLY && walk->depth > walk->flat_depth;
        if (closes_block)
            stretch->brackets = BRACKETS_UNCLOSED;
        else
            stretch->brackets =
                opener && opener->kind != TOKEN_OPEN_CURLY ? BRACKETS_MIXED : BRACKETS_UNOPENED;
        stretch->opener = opener;
        stretch->closer = token;
    }
    return stretch->brackets == BRACKETS_MATCH;
}

static Stretch measure(const Token *first, bool cuts_at_statements) {
    Stretch stretch = {.first = first};
    Walk walk = {.first = first};
    const Token *outdented = NULL; /* the first brace whose block the indentation ends before it is closed */
    const Token *token = first;
    for (; token->kind != TOKEN_EOF; token++) {
        if (token != first && is_cut(&walk, token, cuts_at_statements))
            break;
        if (token != first && is_break(&walk, token)) {
            if (walk.depth == 0)
                break;
            walk.open_ifs = 0;
        }
        if (!fits(&walk, token, &stretch)) {
            stretch.end = token + 1;
            return stretch;
        }
        const Token *opener = walk.depth ? walk.openers[walk.depth - 1] : NULL;
        if (!outdented && opener && token->starts_line && token->indent < opener->indent)
            outdented = opener;
        walk_over(&walk, token);
    }
    stretch.end = token;
    if (walk.depth > 0) {
        stretch.brackets = BRACKETS_UNCLOSED;
        stretch.opener = outdented && walk.flat_depth == 0 ? outdented : walk.openers[walk.depth - 1];
    }
    return stretch;
}

Stretch layout_declaration(const Token *first) {
    const Stretch stretch = measure(first, false);
    if (stretch.brackets == BRACKETS_MATCH || stretch.closer)
        return stretch;
    return measure(first, true);
}

/* Returns an empty token that stands just after `last`. */
static Token mark_after(const Token *last, TokenKind kind) {
    return (Token){
        .kind = kind, .span = {last->span.source, last->span.end, last->span.end}, .indent = last->indent};
}

/* In `var NAME: [A] [B] TYPE`, the brackets are not lists. */
static void mark_indexes(Token *tokens) {
    if (tokens[0].kind != TOKEN_VAR || tokens[1].kind == TOKEN_EOF || tokens[2].kind != TOKEN_COLON)
        return;
    Token *token = tokens + 3;
    while (token->kind == TOKEN_OPEN_SQUARE) {
        (token++)->kind = TOKEN_OPEN_INDEX;
        for (uint32_t depth = 1; depth > 0; token++) {
            depth += token_is_opener(token->kind);
            depth -= token_is_closer(token->kind);
        }
    }
}

Tokens layout_filter(const Stretch *stretch, Token *room) {
    Walk walk = {.first = stretch->first};
    Token *last = room;
    *last = *stretch->first;
    walk_over(&walk, stretch->first);
    bool has_ended = false;
    for (const Token *token = stretch->first + 1; token < stretch->end; token++) {
        if (is_break(&walk, token)) {
            has_ended = true;
            walk.open_ifs = 0;
        }
        if (token->kind == TOKEN_SEMICOLON)
            continue;
        if (has_ended && last->kind != TOKEN_OPEN_CURLY && token->kind != TOKEN_CLOSE_CURLY) {
            last[1] = mark_after(last, TOKEN_END);
            last++;
        }
        has_ended = false;
        walk_over(&walk, token);

        if (last->kind == TOKEN_NOT && token->kind == TOKEN_IN) {
            last->kind = TOKEN_NOT_IN;
            last->span.end = token->span.end;
            continue;
        }
        const bool is_after_spare_comma =
            token_is_closer(token->kind) && last->kind == TOKEN_COMMA && token_ends_value(last[-1].kind);
        if (!is_after_spare_comma)
            last++;
        *last = *token;
    }
    last[1] = mark_after(last, TOKEN_EOF);
    mark_indexes(room);
    return (Tokens){room, (uint32_t)(last + 1 - room)};
}
