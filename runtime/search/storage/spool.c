#include "runtime/search/storage/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "runtime/search/storage/checksum.h"

enum { FAILURE_DAMAGED = -1, FAILURE_CROWDED = -2 };

/* Others need the disk too, so a large spool leaves a part of it free. */
enum { SPARED_SHARE = 50, BYTES_BETWEEN_LOOKS = 256 << 20 };

static bool fail(Spool *spool, int cause, Budget *budget) {
    int none = 0;
    atomic_compare_exchange_strong(&spool->failure, &none, cause);
    return budget_halt(budget, STOP_MEMORY);
}

static bool adopt(Spool *spool, int descriptor, Budget *budget) {
    spool->descriptor = descriptor;
    spool->is_open = descriptor >= 0;
    return spool->is_open || fail(spool, errno, budget);
}

bool spool_open(Spool *spool, const char *path, uint64_t length, Budget *budget) {
    text_add(&spool->name, path);
    if (!adopt(spool, open(path, O_RDWR | O_CLOEXEC | (length ? 0 : O_CREAT), 0666), budget))
        return false;
    struct stat status;
    if (fstat(spool->descriptor, &status) != 0)
        return fail(spool, errno, budget);
    if ((uint64_t)status.st_size < length)
        return fail(spool, FAILURE_DAMAGED, budget);
    spool->length = length;
    return ftruncate(spool->descriptor, (off_t)length) == 0 || fail(spool, errno, budget);
}

bool spool_open_temporary(Spool *spool, const char *folder, Budget *budget) {
    text_format(&spool->name, "a temporary file in %s (see --spill)", folder);
    Text path = {0};
    text_format(&path, "%s/abg-spill-XXXXXX", folder);
    const bool is_open =
        path.failed ? budget_halt(budget, STOP_MEMORY) : adopt(spool, mkstemp(path.bytes), budget);
    if (is_open)
        unlink(path.bytes);
    text_free(&path);
    return is_open;
}

static bool is_crowded(const Spool *spool, Stretch stretch) {
    struct statvfs disk;
    return stretch.offset / BYTES_BETWEEN_LOOKS != (stretch.offset + stretch.length) / BYTES_BETWEEN_LOOKS &&
           fstatvfs(spool->descriptor, &disk) == 0 && disk.f_bavail < disk.f_blocks / SPARED_SHARE;
}

bool spool_append(Spool *spool, Reel *reel, const void *bytes, size_t length, uint64_t label,
                  Budget *budget) {
    if (!block_fit(&reel->block, (reel->count + 1) * sizeof(Stretch), budget))
        return false;
    const Stretch stretch = {atomic_fetch_add(&spool->length, length), length, checksum_of(bytes, length, 0),
                             label};
    if (is_crowded(spool, stretch))
        return fail(spool, FAILURE_CROWDED, budget);
    for (size_t done = 0; done < length;) {
        const ssize_t count = pwrite(spool->descriptor, (const char *)bytes + done, length - done,
                                     (off_t)(stretch.offset + done));
        if (count < 0 && errno != EINTR)
            return fail(spool, errno, budget);
        done += count < 0 ? 0 : (size_t)count;
    }
    spool->written += length;
    ((Stretch *)reel->block.bytes)[reel->count++] = stretch;
    return true;
}

bool spool_read(Spool *spool, Stretch stretch, Block *block, Budget *budget) {
    if (stretch.offset > spool->length || stretch.length > spool->length - stretch.offset)
        return fail(spool, FAILURE_DAMAGED, budget);
    if (block->size < stretch.length) {
        block_free(block, budget);
        if (!block_make(block, stretch.length, budget))
            return false;
    }
    for (size_t done = 0; done < stretch.length;) {
        const ssize_t count = pread(spool->descriptor, (char *)block->bytes + done, stretch.length - done,
                                    (off_t)(stretch.offset + done));
        if (!count || (count < 0 && errno != EINTR))
            return fail(spool, count ? errno : FAILURE_DAMAGED, budget);
        done += count < 0 ? 0 : (size_t)count;
    }
    return checksum_agrees(checksum_of(block->bytes, stretch.length, 0), stretch.checksum) ||
           spool_reject(spool, budget);
}

bool spool_reject(Spool *spool, Budget *budget) {
    return fail(spool, FAILURE_DAMAGED, budget);
}

bool spool_flush(Spool *spool, Budget *budget) {
    return fsync(spool->descriptor) == 0 || fail(spool, errno, budget);
}

/* If the file cannot be cut, it is only written over. */
void spool_empty(Spool *spool) {
    if (spool->is_open && spool->length && ftruncate(spool->descriptor, 0) != 0)
        errno = 0;
    spool->length = 0;
}

bool spool_check(const Spool *spool, Error *error) {
    const int cause = spool->failure;
    const char *name = text_string(&spool->name);
    if (cause == FAILURE_DAMAGED)
        return error_set(error, ERROR_INPUT, "%s is damaged; empty its folder to start again", name);
    return !cause || error_set(error, ERROR_SYSTEM, "cannot use %s: %s", name,
                               cause == FAILURE_CROWDED ? "the disk is nearly full" : strerror(cause));
}

void spool_close(Spool *spool) {
    if (spool->is_open)
        close(spool->descriptor);
    text_free(&spool->name);
    *spool = (Spool){0};
}

void reel_free(Reel *reel, Budget *budget) {
    block_free(&reel->block, budget);
    reel->count = 0;
}
