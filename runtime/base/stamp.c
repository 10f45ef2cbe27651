#include "runtime/base/stamp.h"

#include <string.h>
#include <sys/stat.h>

#include "runtime/base/hash.h"

uint64_t stamp_of_files(const Text *paths) {
    uint64_t stamp = 0;
    for (size_t start = 0; start < paths->length; start += strlen(paths->bytes + start) + 1) {
        struct stat status;
        if (stat(paths->bytes + start, &status) != 0 || !S_ISREG(status.st_mode))
            status = (struct stat){0};
        const int64_t facts[] = {(int64_t)status.st_ino, status.st_size,        status.st_mtim.tv_sec,
                                 status.st_mtim.tv_nsec, status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
        stamp = hash_bytes_wide(facts, sizeof facts, stamp).low;
    }
    return stamp;
}
