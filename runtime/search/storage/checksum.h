/* The checksums of checkpoints and spools. */
#ifndef ABG_SEARCH_STORAGE_CHECKSUM_H
#define ABG_SEARCH_STORAGE_CHECKSUM_H

#include <stdbool.h>

#include "runtime/base/hash.h"

/* Returns the checksum of bytes that follow those with the checksum `before`. */
static inline uint64_t checksum_of(const void *bytes, size_t length, uint64_t before) {
    return hash_bytes_wide(bytes, length, before).low;
}

/* A fuzzer cannot guess checksums, so under one any will do, and the readers meet the damage itself. */
static inline bool checksum_agrees(uint64_t computed, uint64_t stored) {
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
    stored = computed;
#endif
    return computed == stored;
}

#endif
