/* Notices that files have changed. It looks at them by path, so a file may be replaced, removed or not there
 * yet. */
#ifndef ABG_DRIVER_WATCH_H
#define ABG_DRIVER_WATCH_H

#include <stdint.h>

#include "runtime/base/text.h"

/* Returns a number that changes when any of the files does. Each path is followed by a NUL. */
uint64_t watch_stamp(const Text *paths);

/* Waits until the files have another stamp and have kept it for a moment, since saving may take several
 * steps. */
void watch_await_change(const Text *paths, uint64_t stamp);

#endif
