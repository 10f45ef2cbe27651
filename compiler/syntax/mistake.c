#include "compiler/syntax/mistake.h"

#include <string.h>

#include "compiler/syntax/advice.h"
#include "compiler/syntax/character.h"
#include "compiler/syntax/codes.h"

static bool begins_value(TokenKind kind) {
    return token_is_name(kind) || token_is_literal(kind) || kind == TOKEN_NOT || kind == TOKEN_OPEN_ROUND;
}

static bool may_end(const Mistake *mistake) {
    return mistake->expected[TOKEN_END] || mistake->expected[TOKEN_EOF];
}

static Span span_before(const Token *token) {
    return (Span){token->span.source, token->span.start, token->span.start};
}

static Span span_after(const Token *token) {
    return (Span){token->span.source, token->span.end, token->span.end};
}

static const char *text_of(const Mistake *mistake, const Token *token) {
    return span_excerpt(mistake->arena, token->span);
}

static const char *example(const Mistake *mistake) {
    const bool is_in_conditional =
        mistake->wanted[TOKEN_THEN] || (mistake->wanted[TOKEN_ELSE] && !may_end(mistake));
    const char *text = is_in_conditional ? "if CONDITION then A else B"
                                         : advice_example(mistake->first->kind, mistake->is_in_block);
    if (mistake->first->kind == TOKEN_MOVES && mistake->parser->tokens.items->kind == TOKEN_TEST)
        text = "moves \"e2-e3\", \"e2-e4\"";
    if (!text || (mistake->opener && !is_in_conditional && mistake->opener > mistake->first + 2))
        return NULL;
    return arena_format(mistake->arena, "write it like this: `%s`", text);
}

static bool suggest(const Mistake *mistake, Diagnostic *diagnostic, const char *meant) {
    diagnostic->help = arena_format(mistake->arena, "did you mean `%s`?", meant);
    diagnostic_fix(diagnostic, diagnostic->span, meant);
    return true;
}

/* Returns what would fit, as in "a name, `(` or `=`". */
static const char *describe_wanted(const Mistake *mistake) {
    const bool *wanted = mistake->wanted;
    if (wanted[TOKEN_NAME] && wanted[TOKEN_NUMBER])
        return "a value";
    const char *parts[KIND_COUNT];
    size_t count = 0;
    if (wanted[TOKEN_NAME])
        parts[count++] = "a name";
    if (wanted[TOKEN_NUMBER])
        parts[count++] = "a number";
    if (wanted[TOKEN_STRING])
        parts[count++] = "text in double quotes";
    for (TokenKind kind = TOKEN_TRUE; kind < TOKEN_OPEN_INDEX; kind++) {
        const bool is_implied =
            (wanted[TOKEN_NAME] && token_is_word(kind)) || (may_end(mistake) && kind == TOKEN_CLOSE_CURLY);
        if (wanted[kind] && !is_implied)
            parts[count++] = arena_format(mistake->arena, "`%s`", token_text(kind));
    }
    if (may_end(mistake) || count == 0)
        parts[count++] = "the end of the line";
    const char *text = parts[0];
    for (size_t i = 1; i < count; i++)
        text = arena_format(mistake->arena, "%s%s%s", text, i + 1 < count ? ", " : " or ", parts[i]);
    return text;
}

/* Each rule below reports the mistake and returns true if it is of the sort that the rule knows. */

static bool leading_operator(const Mistake *mistake) {
    const Token *found = mistake->found;
    if (found != mistake->first || !found->starts_line || !token_is_binary(found->kind))
        return false;
    parser_report(mistake->parser, SYNTAX_MISPLACED, found->span, "a line cannot begin with `%s`",
                  text_of(mistake, found))
        ->help = "to go on from the line before, put it at the end of that line";
    return true;
}

static bool outside_block(const Mistake *mistake) {
    const Token *found = mistake->found;
    const Token *before = mistake->parser->before;
    const bool is_assignment = token_is_name(found->kind) && token_is_assignment(found[1].kind);
    const bool is_piece_line =
        token_is_piece_word(found->kind) && (found->indent > 0 || found->kind != TOKEN_MOVES);
    const bool is_statement = token_is_statement_word(found->kind) || (is_assignment && found->indent > 0);
    if (found != mistake->parser->tokens.items || (!is_piece_line && !is_statement))
        return false;
    Diagnostic *diagnostic =
        parser_report(mistake->parser, SYNTAX_MISPLACED, found->span, "this line stands outside any %s",
                      is_piece_line ? "piece" : "block");
    diagnostic->help =
        is_piece_line ? "a piece's lines stand between braces: `piece pawn { moves RELATION }`"
                      : "statements stand between the braces of a block, such as `start { ... }` or a `move`";
    if (before && before->kind == TOKEN_CLOSE_CURLY)
        diagnostic_relate(mistake->parser->diagnostics, diagnostic, before->span,
                          "the declaration before it ends here");
    return true;
}

static bool unknown_declaration(const Mistake *mistake) {
    const Token *found = mistake->found;
    if (found != mistake->parser->tokens.items)
        return false;
    const char *word = text_of(mistake, found);
    Diagnostic *diagnostic = parser_report(mistake->parser, SYNTAX_UNKNOWN_WORD, found->span,
                                           "no declaration begins with `%s`", word);
    const char *meant = advice_keyword(word, mistake->expected);
    if (token_is_name(found->kind) && found[1].kind == TOKEN_ASSIGN) {
        diagnostic->help = arena_format(mistake->arena, "to name a value, write `const %s = ...`", word);
        diagnostic_fix(diagnostic, span_before(found), "const ");
    } else if (found->kind == TOKEN_WIN || found->kind == TOKEN_LOSS) {
        diagnostic->help = arena_format(mistake->arena, "write `target %s when CONDITION`", word);
        diagnostic_fix(diagnostic, span_before(found), "target ");
    } else if (meant) {
        suggest(mistake, diagnostic, meant);
    } else {
        diagnostic->help =
            "a game is made of `game`, `import`, `board`, `sides`, `piece`, `var`, `move`, `start`, "
            "`target` and the like; a comment begins with `#`";
    }
    return true;
}

static bool wrong_start(const Mistake *mistake) {
    const Token *found = mistake->found;
    if (found != mistake->first || !mistake->expected[TOKEN_NAME])
        return false;
    Diagnostic *diagnostic =
        parser_report(mistake->parser, SYNTAX_UNEXPECTED, found->span, "no %s begins with `%s`",
                      mistake->expected[TOKEN_PUT] ? "statement" : "clause", text_of(mistake, found));
    diagnostic->help = mistake->expected[TOKEN_PUT]
                           ? "a statement does something, as in `put my.pawn on e2` or `require CONDITION`"
                           : "a clause begins with its name, as in `play \"e2-e4\"` or `holes SET`";
    return true;
}

/* An operator at the end of a line draws in the next one, where the mistake then shows. */
static bool dangling_operator(const Mistake *mistake) {
    const Token *start = mistake->found - (token_is_assignment(mistake->found->kind) ? 1 : 0);
    if (start <= mistake->first || !start->starts_line || token_ends_value(start[-1].kind) || mistake->opener)
        return false;
    if (start->indent > mistake->first->indent)
        return false;
    parser_report(mistake->parser, SYNTAX_MISSING, start[-1].span, "something is missing after `%s`",
                  text_of(mistake, start - 1))
        ->help = example(mistake);
    return true;
}

static bool wrong_equals(const Mistake *mistake) {
    const Token *found = mistake->found;
    const bool compares = found->kind == TOKEN_ASSIGN && mistake->expected[TOKEN_EQUAL];
    if (!compares && !(found->kind == TOKEN_EQUAL && mistake->expected[TOKEN_ASSIGN]))
        return false;
    Diagnostic *diagnostic = parser_report(mistake->parser, SYNTAX_EQUALS, found->span, "%s",
                                           compares ? "`=` gives a value, and does not compare"
                                                    : "`==` compares, and does not give a value");
    return suggest(mistake, diagnostic, compares ? "==" : "=");
}

static bool reserved_name(const Mistake *mistake) {
    const Token *found = mistake->found;
    if (!token_is_reserved(found->kind) || !mistake->expected[TOKEN_NAME] || mistake->expected[TOKEN_NUMBER])
        return false;
    if (found->kind == TOKEN_IN && begins_value(found[1].kind))
        return false;
    parser_report(mistake->parser, SYNTAX_RESERVED, found->span,
                  "`%s` is a reserved word, and cannot be a name", text_of(mistake, found))
        ->help = "choose another name";
    return true;
}

static const char *keyword_meant(const Mistake *mistake, const Token *word, const bool *candidates) {
    const char *text = text_of(mistake, word);
    return candidates[TOKEN_ELSE] && strcmp(text, "elif") == 0 ? "else if" : advice_keyword(text, candidates);
}

static bool unknown_statement(const Mistake *mistake) {
    const Token *first = mistake->first;
    const bool wants_assignment = mistake->found == first + 1 && mistake->expected[TOKEN_PLUS_ASSIGN];
    if (!wants_assignment ||
        !(begins_value(mistake->found->kind) || mistake->found->kind == TOKEN_OPEN_CURLY))
        return false;
    bool candidates[KIND_COUNT] = {[TOKEN_ELSE] = true};
    for (TokenKind kind = TOKEN_TRUE; kind <= TOKEN_WITH; kind++)
        candidates[kind] |= token_is_statement_word(kind);
    const char *meant = keyword_meant(mistake, first, candidates);
    Diagnostic *diagnostic = parser_report(mistake->parser, SYNTAX_UNKNOWN_WORD, first->span,
                                           "no statement begins with `%s`", text_of(mistake, first));
    if (meant)
        return suggest(mistake, diagnostic, meant);
    if (token_is_declaration_word(first->kind))
        diagnostic->help = "it begins a declaration, which stands outside all braces";
    else if (token_is_piece_word(first->kind))
        diagnostic->help = "it begins a line of a piece, which stands directly between the piece's braces";
    else
        diagnostic->help =
            "a statement is an assignment, a call, or `put`, `remove`, `shift`, `let`, `var`, `if`, "
            "`for`, `require`, `forbid`, `written`, `then` or `return`";
    return true;
}

static bool unknown_piece_line(const Mistake *mistake) {
    const Token *found = mistake->found;
    if (found != mistake->first || !mistake->expected[TOKEN_MOVES] || mistake->expected[TOKEN_NAME])
        return false;
    Diagnostic *diagnostic = parser_report(mistake->parser, SYNTAX_UNKNOWN_WORD, found->span,
                                           "no line of a piece begins with `%s`", text_of(mistake, found));
    const char *meant = keyword_meant(mistake, found, mistake->expected);
    if (meant)
        return suggest(mistake, diagnostic, meant);
    if (found->kind == TOKEN_VALUE || found->kind == TOKEN_UNITS)
        diagnostic->help = "it stands before the brace, as in `piece rook \"R\" value 5 units 2 { ... }`";
    else
        diagnostic->help = "a line begins with `moves`, `captures`, `reaches`, `strikes`, `on` or `aims at`; "
                           "a statement goes in a line's `do { ... }`";
    return true;
}

/* The word after `target` was taken for a label. */
static bool unknown_outcome(const Mistake *mistake) {
    static const bool outcomes[KIND_COUNT] = {
        [TOKEN_WIN] = true, [TOKEN_LOSS] = true, [TOKEN_DRAW] = true, [TOKEN_SCORE] = true};
    const Token *word = mistake->first + 1;
    if (mistake->first->kind != TOKEN_TARGET || mistake->is_in_block || mistake->found != word + 1 ||
        !token_is_name(word->kind) || outcomes[word->kind])
        return false;
    Diagnostic *diagnostic =
        parser_report(mistake->parser, SYNTAX_UNKNOWN_WORD, word->span,
                      "expected `win`, `loss`, `draw` or `score` here, not `%s`", text_of(mistake, word));
    const char *meant = keyword_meant(mistake, word, outcomes);
    diagnostic->help =
        "write it like this: `target win when CONDITION`, or `target win for white when CONDITION`";
    return !meant || suggest(mistake, diagnostic, meant);
}

static bool misspelt_keyword(const Mistake *mistake) {
    const Token *found = mistake->found;
    if (!token_is_word(found->kind) || mistake->expected[TOKEN_NAME] ||
        (mistake->expected[TOKEN_STAR] && token_is_end(found[1].kind)))
        return false;
    const char *meant = keyword_meant(mistake, found, mistake->wanted);
    return meant && suggest(mistake,
                            parser_report(mistake->parser, SYNTAX_UNKNOWN_WORD, found->span,
                                          "expected %s here, not `%s`", describe_wanted(mistake),
                                          text_of(mistake, found)),
                            meant);
}

static bool unquoted_title(const Mistake *mistake) {
    const Token *found = mistake->found;
    if (found != mistake->first + 1 || !mistake->expected[TOKEN_STRING] || mistake->expected[TOKEN_NAME] ||
        !token_is_word(found->kind))
        return false;
    Span title = found->span;
    for (const Token *token = found; !token_is_end(token->kind) && token->kind != TOKEN_OPEN_CURLY &&
                                     token->kind != TOKEN_EXTENDS && token->kind != TOKEN_STRING;
         token++)
        title.end = token->span.end;
    Diagnostic *diagnostic =
        parser_report(mistake->parser, SYNTAX_STRING, title, "a title stands in double quotes");
    return suggest(mistake, diagnostic,
                   arena_format(mistake->arena, "\"%.*s\"", (int)span_length(title), span_bytes(title)));
}

/* Returns the one word or mark that would let the line go on, or TOKEN_EOF. */
static TokenKind missing_token(const Mistake *mistake) {
    static const TokenKind joiners[] = {TOKEN_WHEN, TOKEN_ON,      TOKEN_TO, TOKEN_THEN,
                                        TOKEN_ELSE, TOKEN_BECOMES, TOKEN_AT, TOKEN_ASSIGN};
    const Token *opener = mistake->opener;
    if (mistake->expected[TOKEN_NAME])
        return TOKEN_EOF;
    if (mistake->found->kind == TOKEN_OPEN_CURLY && mistake->wanted[TOKEN_DO])
        return TOKEN_DO;
    if (mistake->wanted[TOKEN_COLON] && opener && opener + 2 < mistake->found && opener[2].kind == TOKEN_IN)
        return TOKEN_COLON;
    if (mistake->wanted[TOKEN_COMMA])
        return TOKEN_COMMA;
    for (size_t i = 0; i < sizeof joiners / sizeof *joiners && !may_end(mistake); i++) {
        if (mistake->wanted[joiners[i]])
            return joiners[i];
    }
    return TOKEN_EOF;
}

static bool comes_later(const Mistake *mistake, TokenKind kind) {
    for (const Token *token = mistake->found; !token_is_end(token->kind); token++) {
        if (token->kind == kind)
            return true;
    }
    return false;
}

static bool missing_mark(const Mistake *mistake) {
    const Token *found = mistake->found;
    const TokenKind missing = missing_token(mistake);
    const bool ends_line_of_set = missing == TOKEN_COMMA && found->kind == TOKEN_END;
    if ((missing != TOKEN_COMMA && missing != TOKEN_COLON) ||
        !(begins_value(found->kind) || ends_line_of_set))
        return false;
    Diagnostic *diagnostic =
        parser_report(mistake->parser, SYNTAX_MISSING, span_after(found - 1), "`%s` is missing after `%s`",
                      token_text(missing), text_of(mistake, found - 1));
    diagnostic->help = missing == TOKEN_COMMA ? "put a comma between one item and the next"
                                              : "write it like this: `all(p in SET: CONDITION)`";
    diagnostic_fix(diagnostic, diagnostic->span, token_text(missing));
    return true;
}

/* In `put on e4`, the word `on` was read as the name of a piece. */
static bool missing_before_word(const Mistake *mistake) {
    const Token *word = mistake->found - 1;
    if (word <= mistake->first || word->kind != missing_token(mistake) || !begins_value(mistake->found->kind))
        return false;
    parser_report(mistake->parser, SYNTAX_MISSING, word->span, "a value is missing before `%s`",
                  text_of(mistake, word))
        ->help = example(mistake);
    return true;
}

static bool missing_word(const Mistake *mistake) {
    const Token *found = mistake->found;
    const TokenKind missing = missing_token(mistake);
    if (missing == TOKEN_EOF || missing == TOKEN_COMMA || missing == TOKEN_COLON)
        return false;
    if (missing != TOKEN_DO && (!begins_value(found->kind) || comes_later(mistake, missing)))
        return false;
    const bool is_wrong_word =
        token_is_name(found->kind) && (found[1].kind == TOKEN_NAME || token_is_literal(found[1].kind));
    if (is_wrong_word)
        return false;
    Diagnostic *diagnostic =
        parser_report(mistake->parser, SYNTAX_MISSING, found->span, "`%s` is missing before `%s`",
                      token_text(missing), text_of(mistake, found));
    diagnostic->help =
        missing == TOKEN_DO ? "write it like this: `moves RELATION do { ... }`" : example(mistake);
    diagnostic_fix(diagnostic, span_before(found), arena_format(mistake->arena, "%s ", token_text(missing)));
    return true;
}

static bool run_on(const Mistake *mistake) {
    const Token *found = mistake->found;
    if (!may_end(mistake) || !token_is_word(found->kind) || token_is_end(found[1].kind))
        return false;
    const bool could_begin = mistake->is_in_block
                                 ? token_is_statement_word(found->kind) || token_is_piece_word(found->kind)
                                 : token_is_declaration_word(found->kind);
    if (!could_begin || found->kind == TOKEN_IF || found->kind == TOKEN_ON)
        return false;
    parser_report(mistake->parser, SYNTAX_MISPLACED, found->span, "`%s` needs a line of its own",
                  text_of(mistake, found))
        ->help = "begin a new line here, or put `;` before it";
    return true;
}

/* Returns advice for a token that follows a whole value, as it might in English; or NULL. */
static const char *help_after_value(const Mistake *mistake) {
    const TokenKind first = mistake->first->kind;
    const TokenKind found = mistake->found->kind;
    const bool is_piece_line = mistake->wanted[TOKEN_DO];
    if (found == TOKEN_COMMA && is_piece_line)
        return "ways to go are joined by `|`, as in `a | b`";
    if (found == TOKEN_COMMA && may_end(mistake) && (first == TOKEN_PUT || first == TOKEN_REMOVE))
        return "several points are written as a set, such as `{a1, b1}`";
    if ((found == TOKEN_IF || found == TOKEN_WHEN) && is_piece_line)
        return "a line's condition goes in its block: `moves RELATION do { require CONDITION }`";
    if (found == TOKEN_ON && may_end(mistake))
        return "`PIECES & SET` holds if one of those pieces is on a point of the set";
    return NULL;
}

static bool anything_else(const Mistake *mistake) {
    const Token *found = mistake->found;
    const char *wanted = describe_wanted(mistake);
    Diagnostic *diagnostic;
    if (token_is_end(found->kind) || (token_is_closer(found->kind) && !mistake->opener))
        diagnostic = parser_report(mistake->parser, SYNTAX_MISSING, span_after(found - 1),
                                   "%s is missing after `%s`", wanted, text_of(mistake, found - 1));
    else
        diagnostic = parser_report(mistake->parser, SYNTAX_UNEXPECTED, found->span,
                                   "expected %s here, not `%s`", wanted, text_of(mistake, found));
    diagnostic->help = example(mistake);
    const bool follows_value = mistake->expected[TOKEN_STAR];
    if (follows_value && begins_value(found->kind) &&
        (may_end(mistake) || comes_later(mistake, missing_token(mistake))))
        diagnostic->help =
            "two values need something between them, such as `and`, `|`, `->` or the dot of `my.pawn`";
    if (follows_value && help_after_value(mistake))
        diagnostic->help = help_after_value(mistake);
    if (mistake->first->kind == TOKEN_VAR && !mistake->is_in_block && found->kind == TOKEN_OPEN_SQUARE)
        diagnostic->help = "an index follows the colon, as in `var score: [side] 0..9`";
    if (found->kind == TOKEN_PLUS && found[1].kind == TOKEN_PLUS)
        diagnostic->help = "to add one, write `+= 1`";
    return true;
}

void mistake_report(const Mistake *mistake) {
    static bool (*const rules[])(const Mistake *) = {
        leading_operator,
        outside_block,
        unknown_declaration,
        unknown_statement,
        unknown_piece_line,
        unknown_outcome,
        wrong_start,
        dangling_operator,
        wrong_equals,
        reserved_name,
        unquoted_title,
        misspelt_keyword,
        run_on,
        missing_mark,
        missing_before_word,
        missing_word,
        anything_else,
    };
    size_t tried = 0;
    while (!rules[tried](mistake))
        tried++;
}
