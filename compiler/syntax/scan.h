/* What the scanner does with each match. */
#ifndef ABG_SYNTAX_SCAN_H
#define ABG_SYNTAX_SCAN_H

#include "compiler/syntax/token.h"

#define LARGEST_NUMBER (INT64_C(1) << 62)

typedef struct {
    Diagnostics *diagnostics;
    Tokens tokens;
    Span match;
    uint32_t indent;
    bool is_at_line_start, keeps_comments, has_bad_bytes;
} Scan;

/* Runs the scanner over the source of `scan->match`. */
void scan_run(Scan *scan);

/* Moves on to a match of `length` bytes. Returns false if there are too many errors to go on. */
bool scan_advance(Scan *scan, uint32_t length);

/* Each takes the match as what its name says. */
void scan_space(Scan *scan);
void scan_line_end(Scan *scan);
void scan_comment(Scan *scan);
void scan_word(Scan *scan);
void scan_number(Scan *scan);
void scan_string(Scan *scan);
void scan_operator(Scan *scan);

/* Each reports the match, and goes on as if it were what was probably meant. */
void scan_fraction(Scan *scan);
void scan_numbered_word(Scan *scan);
void scan_misquoted(Scan *scan);
void scan_unclosed_string(Scan *scan);
void scan_foreign_comment(Scan *scan);
void scan_odd_space(Scan *scan);
void scan_stray(Scan *scan);

/* Returns the value of a number's digits, or -1 if it is above LARGEST_NUMBER. */
int64_t scan_digits(Span digits);

#endif
