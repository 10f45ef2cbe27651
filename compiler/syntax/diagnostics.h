/* Errors and warnings as data, and their rendering as text. */
#ifndef ABG_SYNTAX_DIAGNOSTICS_H
#define ABG_SYNTAX_DIAGNOSTICS_H

#include "compiler/syntax/source.h"
#include "runtime/base/arena.h"
#include "runtime/base/text.h"

enum { MAX_DIAGNOSTICS = 100 }; /* of each severity */

typedef enum { SEVERITY_ERROR, SEVERITY_WARNING } Severity;

typedef struct {
    Span span;
    const char *text;
} Label;

typedef struct {
    Severity severity;
    int code; /* stable: 1xx syntax, 2xx names and files, 3xx types, 4xx values, 9xx warnings */
    const char *message;
    Span span;
    const char *label; /* shown under the span; or NULL */
    Label *related;    /* other places that make it a mistake */
    uint32_t related_count;
    const char *help; /* or NULL */
    Span fix_span;
    const char *fix; /* text to put in place of fix_span; or NULL */
} Diagnostic;

/* Start with `{.arena = arena}`; the arena must have `on_failure`. */
typedef struct {
    Arena *arena;
    Diagnostic **items;
    uint32_t count, error_count;
} Diagnostics;

/* Adds a diagnostic and returns it, for the caller to fill in. One with the code and span of an
 * earlier one, or beyond the hundredth, is returned but not kept. */
Diagnostic *diagnose(Diagnostics *diagnostics, Severity severity, int code, Span span, const char *format,
                     ...) PRINTF_LIKE(5);

/* Points at another place as well. */
void diagnostic_relate(Diagnostics *diagnostics, Diagnostic *diagnostic, Span span, const char *text);

/* Offers `fix` in place of the span, which may be empty. */
void diagnostic_fix(Diagnostic *diagnostic, Span span, const char *fix);

/* Fills `sorted`, which has room for 2 * MAX_DIAGNOSTICS, in order of place. Returns how many it holds. */
uint32_t diagnostics_sort(const Diagnostics *diagnostics, bool has_warnings, const Diagnostic **sorted);

/* Appends one, with its source lines. Nothing from the source can act on a terminal. */
void diagnostic_write(const Diagnostic *diagnostic, bool has_colour, Text *text);

/* Appends them in order of place, each with its source lines. */
void diagnostics_write(const Diagnostics *diagnostics, bool has_warnings, bool has_colour, Text *text);

#endif
