/* Waits for files to change. */
#ifndef ABG_DRIVER_WATCH_H
#define ABG_DRIVER_WATCH_H

#include "runtime/base/stamp.h"

/* Waits until the files have another stamp and have kept it for a moment, since saving may take several
 * steps. */
void watch_await_change(const Text *paths, uint64_t stamp);

#endif
