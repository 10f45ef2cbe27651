/* The characters of a source file, which may hold any bytes, and how a terminal shows them. */
#ifndef ABG_SYNTAX_CHARACTER_H
#define ABG_SYNTAX_CHARACTER_H

#include "compiler/syntax/source.h"
#include "runtime/base/arena.h"
#include "runtime/base/text.h"

enum { TAB_WIDTH = 4 };

typedef struct {
    uint32_t code, length;
    bool is_valid; /* otherwise it is one byte that is not UTF-8, and `code` is U+FFFD */
} Character;

/* Returns the first character of a span that is not empty. */
Character character_at(Span span);

/* Returns whether a terminal would act on it: move, change colour or turn the text round. */
bool character_is_control(uint32_t code);

/* Returns the columns that it takes: 0, 1 or 2. */
uint32_t character_width(uint32_t code);

/* Returns the columns that the span takes when it is written so, from the start of a line. */
uint32_t span_width(Span span);

/* Appends the span with spaces for tabs, and U+FFFD for control characters and bad bytes. */
void span_write_visible(Span span, Text *text);

/* Returns the span's text for quoting in a message: its first line, cut short if that is long. */
const char *span_excerpt(Arena *arena, Span span);

#endif
