/* What the writer and the reader of certificates share. */
#ifndef ABG_SEARCH_STRATEGY_FORMAT_H
#define ABG_SEARCH_STRATEGY_FORMAT_H

#include "runtime/search/certificate.h"

enum { CERTIFICATE_VERSION = 1 };

/* Returns a claim's word in the file. */
const char *promise_word(Promise promise);

/* Append the words of the lines `game`, `params` and `rules`. The last is a hash that comments, layout
 * and the file's name do not change. */
void format_game(const Program *program, Text *text);
void format_params(const Program *program, Text *text);
void format_rules(const Program *program, Text *text);

/* Appends the checksum of `length` bytes. It is of their words, so spaces and line ends do not count. */
void format_checksum(const char *bytes, size_t length, Text *text);

#endif
