/* Writes a user's text so that the language, or a shell, reads it back as it is. */
#ifndef ABG_DRIVER_QUOTING_H
#define ABG_DRIVER_QUOTING_H

#include "runtime/base/text.h"

/* Appends so many bytes as a string of the language. */
void quote_as_string(const char *bytes, size_t length, Text *text);

/* Appends a path as one word of a shell command, which cannot be taken for an option. */
void quote_as_argument(const char *path, Text *text);

#endif
