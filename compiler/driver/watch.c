#include "compiler/driver/watch.h"

#include <time.h>

enum { NANOSECONDS_BETWEEN_LOOKS = 50 * 1000 * 1000 };

void watch_await_change(const Text *paths, uint64_t stamp) {
    uint64_t earlier = stamp;
    for (;;) {
        nanosleep(&(struct timespec){.tv_nsec = NANOSECONDS_BETWEEN_LOOKS}, NULL);
        const uint64_t present = stamp_of_files(paths);
        if (present != stamp && present == earlier)
            return;
        earlier = present;
    }
}
