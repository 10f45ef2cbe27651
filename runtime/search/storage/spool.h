/* A file to which threads append stretches of bytes, and from which they read them back. */
#ifndef ABG_SEARCH_STORAGE_SPOOL_H
#define ABG_SEARCH_STORAGE_SPOOL_H

#include <stdatomic.h>

#include "runtime/base/text.h"
#include "runtime/search/block.h"

/* Where some bytes lie in a spool. */
typedef struct {
    uint64_t offset, length, checksum;
    uint64_t label; /* for the writer's own use */
} Stretch;

/* Stretches that belong together, in order. Zero is none. */
typedef struct {
    Block block;
    size_t count;
} Reel;

/* Zero is a spool that is not open. */
typedef struct {
    bool is_open;
    int descriptor;
    Text name; /* for messages */
    _Atomic uint64_t length, written;
    atomic_int failure; /* the first: a value of errno, or one of spool.c's own */
} Spool;

/* A function that takes a budget stops it on any failure, and returns false. If the file was at fault,
 * spool_check() then says how. */

/* Opens a file of which the first `length` bytes are kept, and makes it if that is 0. */
bool spool_open(Spool *spool, const char *path, uint64_t length, Budget *budget);

/* Opens a file in `folder` that has no name, so that it goes with the process, however that ends. */
bool spool_open_temporary(Spool *spool, const char *folder, Budget *budget);

/* Appends the bytes, and their stretch to the reel. */
bool spool_append(Spool *spool, Reel *reel, const void *bytes, size_t length, uint64_t label, Budget *budget);

/* Reads a stretch to the start of `block`, which grows if need be, and tests its checksum. */
bool spool_read(Spool *spool, Stretch stretch, Block *block, Budget *budget);

/* Notes that what was read makes no sense. Returns false. */
bool spool_reject(Spool *spool, Budget *budget);

/* Waits until what was appended is on the disk. */
bool spool_flush(Spool *spool, Budget *budget);

/* Throws away all that it holds. */
void spool_empty(Spool *spool);

/* Fails, naming the file and the cause, if it has ever been at fault. */
bool spool_check(const Spool *spool, Error *error);

/* Closes it, and leaves it zero. */
void spool_close(Spool *spool);

/* Returns one of a reel's stretches. */
static inline Stretch reel_at(const Reel *reel, size_t index) {
    return ((const Stretch *)reel->block.bytes)[index];
}

/* Releases the list, and leaves it empty. */
void reel_free(Reel *reel, Budget *budget);

#endif
