#include "compiler/syntax/scan.h"

#include <ctype.h>
#include <string.h>

#include "compiler/syntax/character.h"
#include "compiler/syntax/codes.h"
#include "compiler/syntax/parse.h"

typedef struct {
    const char *written;
    TokenKind meant;
} Lookalike;

static const Lookalike lookalikes[] = {
    {"&&", TOKEN_AND},        {"||", TOKEN_OR},
    {"!", TOKEN_NOT},         {"~", TOKEN_NOT},
    {"<>", TOKEN_NOT_EQUAL},  {"!==", TOKEN_NOT_EQUAL},
    {"~=", TOKEN_NOT_EQUAL},  {"===", TOKEN_EQUAL},
    {"=<", TOKEN_LESS_EQUAL}, {"=>", TOKEN_GREATER_EQUAL},
    {":=", TOKEN_ASSIGN},     {"...", TOKEN_RANGE},
    {"…", TOKEN_RANGE},       {"≠", TOKEN_NOT_EQUAL},
    {"≤", TOKEN_LESS_EQUAL},  {"≥", TOKEN_GREATER_EQUAL},
    {"−", TOKEN_MINUS},       {"–", TOKEN_MINUS},
    {"—", TOKEN_MINUS},       {"×", TOKEN_STAR},
    {"÷", TOKEN_SLASH},       {"→", TOKEN_ARROW},
    {"∪", TOKEN_BAR},         {"∩", TOKEN_AMPERSAND},
    {"∈", TOKEN_IN},          {"∧", TOKEN_AND},
    {"∨", TOKEN_OR},          {"¬", TOKEN_NOT},
    {"，", TOKEN_COMMA},      {"：", TOKEN_COLON},
    {"（", TOKEN_OPEN_ROUND}, {"）", TOKEN_CLOSE_ROUND},
};

static bool span_is(Span span, const char *text) {
    return *span_bytes(span) == *text && strlen(text) == span_length(span) &&
           memcmp(span_bytes(span), text, span_length(span)) == 0;
}

static Token *add(Scan *scan, TokenKind kind) {
    const Token token = {
        .span = scan->match,
        .kind = kind,
        .indent = scan->indent < UINT16_MAX ? (uint16_t)scan->indent : UINT16_MAX,
        .starts_line = scan->is_at_line_start,
    };
    ARENA_APPEND(scan->diagnostics->arena, scan->tokens.items, scan->tokens.count, token);
    scan->is_at_line_start = false;
    return &scan->tokens.items[scan->tokens.count - 1];
}

static void add_faulty(Scan *scan, TokenKind kind) {
    add(scan, kind)->is_faulty = true;
}

static Diagnostic *report(Scan *scan, int code, Span span, const char *message, const char *help) {
    Diagnostic *diagnostic = diagnose(scan->diagnostics, SEVERITY_ERROR, code, span, "%s", message);
    diagnostic->help = help;
    return diagnostic;
}

/* Returns the kind between `first` and `last` that is written as the match, or TOKEN_NAME. */
static TokenKind look_up(const Scan *scan, TokenKind first, TokenKind last) {
    for (TokenKind kind = first; kind <= last; kind++) {
        if (span_is(scan->match, token_text(kind)))
            return kind;
    }
    return TOKEN_NAME;
}

/* A file in another encoding is one mistake, however many accents it has. */
static void report_bad_byte(Scan *scan, Span span) {
    if (!scan->has_bad_bytes)
        report(scan, SYNTAX_ENCODING, span, "this file is not UTF-8 text",
               "save it again, and choose UTF-8 as its encoding");
    scan->has_bad_bytes = true;
}

static void report_invisible(Scan *scan, Span span, const char *mend, const char *fix) {
    const char *message = arena_format(
        scan->diagnostics->arena, "there is an invisible character here (U+%04X)", character_at(span).code);
    diagnostic_fix(report(scan, SYNTAX_CHARACTER, span, message, mend), span, fix);
}

bool scan_advance(Scan *scan, uint32_t length) {
    scan->match.start = scan->match.end;
    scan->match.end += length;
    return scan->diagnostics->error_count < MAX_DIAGNOSTICS;
}

void scan_space(Scan *scan) {
    for (uint32_t i = 0; scan->is_at_line_start && i < span_length(scan->match); i++) {
        if (span_bytes(scan->match)[i] == '\t')
            scan->indent += TAB_WIDTH - scan->indent % TAB_WIDTH;
        else if (span_bytes(scan->match)[i] == ' ')
            scan->indent++;
    }
}

void scan_line_end(Scan *scan) {
    scan->is_at_line_start = true;
    scan->indent = 0;
}

void scan_comment(Scan *scan) {
    if (scan->keeps_comments)
        add(scan, TOKEN_COMMENT);
}

void scan_word(Scan *scan) {
    add(scan, look_up(scan, TOKEN_TRUE, TOKEN_WITH));
}

void scan_operator(Scan *scan) {
    add(scan, look_up(scan, TOKEN_EQUAL, TOKEN_CLOSE_CURLY));
}

int64_t scan_digits(Span digits) {
    int64_t value = 0;
    for (uint32_t i = 0; i < span_length(digits) && isdigit((unsigned char)span_bytes(digits)[i]); i++) {
        const int digit = span_bytes(digits)[i] - '0';
        if (value > (LARGEST_NUMBER - digit) / 10)
            return -1;
        value = value * 10 + digit;
    }
    return value;
}

void scan_number(Scan *scan) {
    const bool is_too_large = scan_digits(scan->match) < 0;
    if (is_too_large)
        report(scan, SYNTAX_NUMBER, scan->match, "this number is too large",
               "the largest is 4611686018427387904, which is 2^62");
    add(scan, TOKEN_NUMBER)->is_faulty = is_too_large;
}

/* Returns whether the string that was matched is sound, after reporting its first fault if not. */
static bool check_string(Scan *scan) {
    Span rest = {scan->match.source, scan->match.start + 1, scan->match.end - 1};
    while (rest.start < rest.end) {
        const Character character = character_at(rest);
        Span here = {rest.source, rest.start, rest.start + character.length};
        if (!character.is_valid) {
            report_bad_byte(scan, here);
            return false;
        }
        if (character_is_control(character.code) && character.code != '\t') {
            report_invisible(scan, here, "delete it", "");
            return false;
        }
        if (character.code == '\\') {
            const char escaped = span_bytes(rest)[1];
            if (escaped != '"' && escaped != '\\') {
                diagnostic_fix(report(scan, SYNTAX_STRING, here,
                                      "in a string, `\\` stands only before `\"` or `\\`",
                                      "for the character itself, write `\\\\`"),
                               here, "\\\\");
                return false;
            }
            here.end++;
        }
        rest.start = here.end;
    }
    return true;
}

void scan_string(Scan *scan) {
    const bool is_sound = check_string(scan);
    add(scan, TOKEN_STRING)->is_faulty = !is_sound;
}

void scan_fraction(Scan *scan) {
    report(scan, SYNTAX_NUMBER, scan->match, "numbers are whole, without a decimal point",
           "count in smaller units, such as 35 tenths for 3.5; a range has two dots, as in `3..5`");
    add_faulty(scan, TOKEN_NUMBER);
}

void scan_numbered_word(Scan *scan) {
    const char *message = arena_format(scan->diagnostics->arena, "`%s` is neither a number nor a name",
                                       span_excerpt(scan->diagnostics->arena, scan->match));
    report(scan, SYNTAX_NUMBER, scan->match, message,
           "a name begins with a letter, a product is written `2 * n`, and a board's size `lattice(8, 8)`");
    add_faulty(scan, TOKEN_NAME);
}

void scan_misquoted(Scan *scan) {
    const Span match = scan->match;
    const bool ends_wide = (unsigned char)match.source->text[match.end - 1] > 0x7F;
    const Span inside = {match.source, match.start + character_at(match).length,
                         match.end - (ends_wide ? 3 : 1)};
    Diagnostic *diagnostic =
        report(scan, SYNTAX_FOREIGN, match, "a string stands in straight double quotes",
               *span_bytes(match) == '\''
                   ? "write `\"` in place of `'`"
                   : "write `\"` at both ends; word processors put curly quotes in its place");
    diagnostic_fix(
        diagnostic, match,
        arena_format(scan->diagnostics->arena, "\"%.*s\"", (int)span_length(inside), span_bytes(inside)));
    add_faulty(scan, TOKEN_STRING);
}

void scan_unclosed_string(Scan *scan) {
    report(scan, SYNTAX_STRING, scan->match, "this string is not closed",
           "end it with `\"` on the same line");
    add_faulty(scan, TOKEN_STRING);
}

void scan_foreign_comment(Scan *scan) {
    const Span mark = {scan->match.source, scan->match.start, scan->match.start + 2};
    if (span_is(mark, "//"))
        diagnostic_fix(
            report(scan, SYNTAX_FOREIGN, mark, "a comment begins with `#`", "write `#` in place of `//`"),
            mark, "#");
    else
        report(scan, SYNTAX_FOREIGN, mark, "a comment begins with `#`",
               "put `#` before each of its lines, and leave out `/*` and `*/`");
}

void scan_odd_space(Scan *scan) {
    report_invisible(scan, scan->match,
                     "type an ordinary space in its place; it often comes with pasted text", " ");
    scan->indent += scan->is_at_line_start ? TAB_WIDTH : 0;
}

static void report_lookalike(Scan *scan, const Lookalike *lookalike) {
    Arena *arena = scan->diagnostics->arena;
    const char *meant = token_text(lookalike->meant);
    const Span match = scan->match;
    Diagnostic *diagnostic =
        report(scan, SYNTAX_FOREIGN, match,
               arena_format(arena, "`%s` is not part of the language", lookalike->written),
               arena_format(arena, "write `%s`", meant));

    /* A word must not run into its neighbours. */
    const bool is_word = token_is_word(lookalike->meant);
    const bool pads_before = is_word && match.start > 0 && !strchr(" \t\r\n([{", span_bytes(match)[-1]);
    const bool pads_after = is_word && !isspace((unsigned char)match.source->text[match.end]);
    diagnostic_fix(diagnostic, match,
                   arena_format(arena, "%s%s%s", pads_before ? " " : "", meant, pads_after ? " " : ""));
    add_faulty(scan, lookalike->meant);
}

static bool follows_fault(const Scan *scan) {
    const Token *last = scan->tokens.count ? &scan->tokens.items[scan->tokens.count - 1] : NULL;
    return last && last->is_faulty && last->span.end == scan->match.start;
}

void scan_stray(Scan *scan) {
    for (size_t i = 0; i < sizeof lookalikes / sizeof *lookalikes; i++) {
        if (span_is(scan->match, lookalikes[i].written)) {
            report_lookalike(scan, &lookalikes[i]);
            return;
        }
    }
    if (follows_fault(scan)) {
        scan->tokens.items[scan->tokens.count - 1].span.end = scan->match.end;
        return;
    }
    Arena *arena = scan->diagnostics->arena;
    const Character character = character_at(scan->match);
    if (!character.is_valid)
        report_bad_byte(scan, scan->match);
    else if (character_is_control(character.code) || character_width(character.code) == 0)
        report_invisible(scan, scan->match, "delete it", "");
    else
        report(
            scan, SYNTAX_CHARACTER, scan->match,
            arena_format(arena, "the character `%s` has no meaning here", span_excerpt(arena, scan->match)),
            "a name is made of letters, digits and `_`; other text goes in double quotes, or after `#`");
    add_faulty(scan, TOKEN_NAME);
}

/* Returns whether the file can be scanned at all, after reporting why not. */
static bool check_file(Scan *scan) {
    const Source *source = scan->match.source;
    if (source->length > MAX_SOURCE_BYTES) {
        report(scan, SYNTAX_SIZE, scan->match, "this file is larger than 4 MiB",
               "move part of it to a library, or a large map to a file for `terrain`");
        return false;
    }
    const bool is_utf16 =
        strncmp(source->text, "\xFF\xFE", 2) == 0 || strncmp(source->text, "\xFE\xFF", 2) == 0;
    if (is_utf16) {
        report(scan, SYNTAX_ENCODING, scan->match, "this file is saved as UTF-16",
               "save it again, and choose UTF-8 as its encoding");
        return false;
    }
    const uint32_t zero = (uint32_t)strlen(source->text);
    if (zero < source->length) {
        report(scan, SYNTAX_ENCODING, (Span){source, zero, zero + 1},
               "this is not a text file: it holds a zero byte", "a game is plain text, saved as UTF-8");
        return false;
    }
    return true;
}

Tokens scan_source(const Source *source, bool keeps_comments, Diagnostics *diagnostics) {
    Scan scan = {
        .diagnostics = diagnostics,
        .match = {.source = source},
        .is_at_line_start = true,
        .keeps_comments = keeps_comments,
    };
    if (check_file(&scan))
        scan_run(&scan);
    scan.match.start = scan.match.end;
    scan_line_end(&scan);
    add(&scan, TOKEN_EOF);
    scan.tokens.count--;
    return scan.tokens;
}
