/* From the bytes of a user's file to UTF-8, and from UTF-8 to a screen. */
#ifndef ABG_FORMATS_ENCODING_H
#define ABG_FORMATS_ENCODING_H

#include "runtime/base/text.h"

/* Appends bytes in the named encoding as UTF-8, with U+FFFD for each that does not belong. Returns
 * how many those were, or -1 if the encoding is unknown. */
long encoding_convert(const char *encoding, const char *bytes, size_t length, Text *text);

/* Appends a file's bytes as UTF-8, with LF for each line's end and a plain space for each NUL or
 * no-break space. A byte-order mark decides their encoding, or else `declared` if that is known (it may be
 * NULL). Failing both, they are UTF-8 if they are valid as that, and otherwise Windows' Latin-1. */
void encoding_decode(const char *bytes, size_t length, const char *declared, Text *text);

/* Reads a text file and decodes it so, with nothing declared. */
bool encoding_read_file(const char *path, Text *text, Error *error);

/* Returns the number of columns that a terminal gives to a UTF-8 string. */
size_t encoding_width(const char *string);

/* Appends at most `length` bytes of a user's UTF-8 text, in whole characters, with a space for each
 * control character: it is then safe on a terminal. */
void encoding_add_printable(Text *text, const char *string, size_t length);

enum { LONGEST_TEXT_FILE = 1 << 30 };

#endif
