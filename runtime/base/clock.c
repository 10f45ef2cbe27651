#include "runtime/base/clock.h"

#include <time.h>

double clock_read(const Clock *clock) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    const double lag = clock ? clock->lag : 0;
    return lag < 0 ? -lag : (double)time.tv_sec + (double)time.tv_nsec / 1e9 - lag;
}

void clock_stop(Clock *clock) {
    clock->lag = -clock_read(clock);
}

void clock_resume(Clock *clock) {
    const double reading = clock_read(clock);
    clock->lag = clock_read(NULL) - reading;
}
