/* Hashing, for tables and for checksums. The values are the same on every machine. */
#ifndef ABG_BASE_HASH_H
#define ABG_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

/* Returns the 64-bit XXH3 hash of `length` bytes. */
uint64_t hash_bytes(const void *bytes, size_t length);

typedef struct {
    uint64_t low, high;
} WideHash;

/* Returns their 128-bit XXH3 hash. Each seed gives an unrelated one. */
WideHash hash_bytes_wide(const void *bytes, size_t length, uint64_t seed);

#endif
