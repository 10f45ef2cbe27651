/* Whole files in and out. */
#ifndef ABG_BASE_FILE_H
#define ABG_BASE_FILE_H

#include "runtime/base/text.h"

/* Appends the file's bytes to `contents`. Fails, naming the path and the cause, if it cannot be
 * read or is longer than `limit` bytes. */
bool file_read(const char *path, size_t limit, Text *contents, Error *error);

/* Fails if the path names a device or a pipe, whose reading might never end. It is for paths that come
 * from a file and not from the user. */
bool file_check_regular(const char *path, Error *error);

/* Writes the file whole or not at all: an existing one is kept if writing fails. A device, a pipe and the
 * file behind standard output or error are written in place. */
bool file_write(const char *path, const void *bytes, size_t length, Error *error);

/* Writes a new file. Fails, and leaves it alone, if anything has that path already. */
bool file_create(const char *path, const void *bytes, size_t length, Error *error);

/* Returns whether two paths, either of which may be NULL, name one existing file. */
bool file_is_same(const char *left, const char *right);

#endif
