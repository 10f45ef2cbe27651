/* Results kept between runs, in a folder private to the user: $ABG_CACHE, or else $XDG_CACHE_HOME/abg
 * or ~/.cache/abg. ABG_CACHE=off turns it off. Any number of processes and threads may use it at once.
 * A cache that cannot be used only makes work slower, so nothing here reports an error. */
#ifndef ABG_BASE_CACHE_H
#define ABG_BASE_CACHE_H

#include <stdint.h>

#include "runtime/base/text.h"

/* One kind of entry, which has a folder of its own. */
typedef struct {
    const char *name; /* of that folder */
    uint32_t version; /* of the entries' format */
    uint64_t limit;   /* in bytes; beyond it the entries that were used longest ago are removed */
} Shelf;

/* A digest of everything that an entry depends on. Zero is that of nothing. */
typedef struct {
    uint64_t low, high;
} CacheKey;

/* Makes the key depend on these bytes as well. */
void cache_key_add(CacheKey *key, const void *bytes, size_t length);

/* Appends the entry to `contents`. Returns false, appending nothing, if it is missing, damaged, of
 * another version, or could have been written by another user. */
bool cache_read(const Shelf *shelf, CacheKey key, Text *contents);

/* Stores the entry, whole or not at all, in place of any that has its key. Returns whether it did. */
bool cache_write(const Shelf *shelf, CacheKey key, const void *bytes, size_t length);

/* Appends the path of the shelf's folder, and makes the folder if need be. Returns false if the cache
 * is off or the folder cannot be made. */
bool cache_folder(const Shelf *shelf, Text *path);

#endif
