/* A growing string. A failed allocation is remembered, so a writer tests once, at the end. */
#ifndef ABG_BASE_TEXT_H
#define ABG_BASE_TEXT_H

#include <stddef.h>

#include "runtime/base/error.h"

/* Zero is an empty text. It may hold NUL bytes, and is always followed by one. */
typedef struct {
    char *bytes;
    size_t length, capacity;
    bool failed;
} Text;

/* Each appends, or sets `failed` and leaves the text as it was. */
void text_add_bytes(Text *text, const void *bytes, size_t length);
void text_add(Text *text, const char *string);
void text_add_char(Text *text, char character);
void text_format(Text *text, const char *format, ...) PRINTF_LIKE(2);

/* Returns the contents, never NULL, valid until the text next changes. */
const char *text_string(const Text *text);

/* Keeps the first `length` bytes, and the memory. */
void text_cut(Text *text, size_t length);

/* Releases the memory and leaves an empty text. */
void text_free(Text *text);

#endif
