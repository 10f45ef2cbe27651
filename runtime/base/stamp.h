/* Notices that files have changed. It looks at them by path, so a file may be replaced, removed or not there
 * yet. */
#ifndef ABG_BASE_STAMP_H
#define ABG_BASE_STAMP_H

#include <stdint.h>

#include "runtime/base/text.h"

/* Returns a number that changes when any of the files does. Each path is followed by a NUL. */
uint64_t stamp_of_files(const Text *paths);

#endif
