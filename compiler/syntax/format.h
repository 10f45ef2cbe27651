/* The formatter. It mends indentation and spacing, and keeps comments, line breaks, columns that are
 * lined up, the kind of line end and a byte-order mark. */
#ifndef ABG_SYNTAX_FORMAT_H
#define ABG_SYNTAX_FORMAT_H

#include "compiler/syntax/diagnostics.h"

/* Sets `text`, which is empty, to the file laid out. Returns false if the file has mistakes, which are
 * reported; or if memory ran out for the text, or the result would not read as the file does. */
bool format_source(const Source *source, Diagnostics *diagnostics, Text *text);

#endif
