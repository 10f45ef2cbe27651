/* Tokens. Their kinds are declared by the grammar. */
#ifndef ABG_SYNTAX_TOKEN_H
#define ABG_SYNTAX_TOKEN_H

#include "compiler/syntax/diagnostics.h"
#include "grammar/parser.h"

typedef grammar_token_kind_t TokenKind;

typedef struct {
    Span span;
    TokenKind kind;
    uint16_t indent; /* of its line, in columns */
    bool starts_line;
    bool is_faulty; /* already reported; its kind is a guess at what was meant */
} Token;

/* `count` tokens, and after them one of kind TOKEN_EOF. */
typedef struct {
    Token *items;
    uint32_t count;
} Tokens;

/* Returns the tokens of a file, in the diagnostics' arena, and reports what is none. */
Tokens scan_source(const Source *source, bool keeps_comments, Diagnostics *diagnostics);

/* Returns how a keyword, an operator or a mark is written. */
const char *token_text(TokenKind kind);

static inline bool token_is_between(TokenKind kind, TokenKind first, TokenKind last) {
    return kind >= first && kind <= last;
}

/* The classes of tokens. A name is any word that is not reserved. */
static inline bool token_is_reserved(TokenKind kind) {
    return token_is_between(kind, TOKEN_TRUE, TOKEN_FORBID);
}
static inline bool token_is_name(TokenKind kind) {
    return kind == TOKEN_NAME || token_is_between(kind, TOKEN_ABG, TOKEN_WITH);
}
static inline bool token_is_word(TokenKind kind) {
    return token_is_name(kind) || token_is_reserved(kind);
}
static inline bool token_is_statement_word(TokenKind kind) {
    return token_is_between(kind, TOKEN_IF, TOKEN_FORBID);
}
static inline bool token_is_declaration_word(TokenKind kind) {
    return token_is_between(kind, TOKEN_LET, TOKEN_TEST);
}
static inline bool token_is_piece_word(TokenKind kind) {
    return token_is_between(kind, TOKEN_MOVES, TOKEN_AIMS);
}
static inline bool token_is_binary(TokenKind kind) {
    return token_is_between(kind, TOKEN_NOT_IN, TOKEN_ARROW) || kind == TOKEN_AND || kind == TOKEN_OR ||
           kind == TOKEN_IN;
}
static inline bool token_is_assignment(TokenKind kind) {
    return token_is_between(kind, TOKEN_ASSIGN, TOKEN_AMPERSAND_ASSIGN);
}
static inline bool token_is_opener(TokenKind kind) {
    return token_is_between(kind, TOKEN_OPEN_ROUND, TOKEN_OPEN_CURLY) || kind == TOKEN_OPEN_INDEX;
}
static inline bool token_is_closer(TokenKind kind) {
    return token_is_between(kind, TOKEN_CLOSE_ROUND, TOKEN_CLOSE_CURLY);
}
static inline bool token_is_literal(TokenKind kind) {
    return kind == TOKEN_NUMBER || kind == TOKEN_STRING || kind == TOKEN_TRUE || kind == TOKEN_FALSE;
}
static inline bool token_is_end(TokenKind kind) {
    return kind == TOKEN_END || kind == TOKEN_EOF;
}
static inline bool token_ends_value(TokenKind kind) {
    return token_is_name(kind) || token_is_literal(kind) || token_is_closer(kind);
}

/* Returns the bracket that closes this one. */
static inline TokenKind token_closer(TokenKind opener) {
    if (opener == TOKEN_OPEN_ROUND)
        return TOKEN_CLOSE_ROUND;
    return opener == TOKEN_OPEN_CURLY ? TOKEN_CLOSE_CURLY : TOKEN_CLOSE_SQUARE;
}

#endif
