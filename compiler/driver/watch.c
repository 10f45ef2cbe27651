#include "compiler/driver/watch.h"

#include <string.h>
#include <sys/stat.h>
#include <time.h>

#include "runtime/base/hash.h"

enum { NANOSECONDS_BETWEEN_LOOKS = 50 * 1000 * 1000 };

uint64_t watch_stamp(const Text *paths) {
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

void watch_await_change(const Text *paths, uint64_t stamp) {
    uint64_t earlier = stamp;
    for (;;) {
        nanosleep(&(struct timespec){.tv_nsec = NANOSECONDS_BETWEEN_LOOKS}, NULL);
        const uint64_t present = watch_stamp(paths);
        if (present != stamp && present == earlier)
            return;
        earlier = present;
    }
}
