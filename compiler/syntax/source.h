/* Source files, and places in them. */
#ifndef ABG_SYNTAX_SOURCE_H
#define ABG_SYNTAX_SOURCE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    const char *path; /* as it is shown to the user */
    const char *text; /* followed by a NUL byte */
    size_t length;
    bool is_library; /* one of the standard library's */

    /* For a file that is inside the program: returns the text of another such file, or NULL. */
    const char *(*find_bundled)(const char *path);
} Source;

/* Byte offsets, the end excluded. They become lines and columns only when shown. */
typedef struct {
    const Source *source;
    uint32_t start, end;
} Span;

/* Returns the number, from 1, of the line on which the span starts. */
uint32_t span_line_number(Span span);

/* Returns the place on that line, counted in characters from 1. */
uint32_t span_column(Span span);

/* Returns that whole line, without its line end. */
Span span_line(Span span);

/* Return the span's first byte, and how many it has. */
static inline const char *span_bytes(Span span) {
    return span.source->text + span.start;
}
static inline uint32_t span_length(Span span) {
    return span.end - span.start;
}

#endif
