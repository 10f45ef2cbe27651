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

/* Returns their 128-bit XXH3 hash. The seed is a constant or an earlier hash: of a few bytes it only flips
 * bits, so that like bytes under like seeds can share a hash. */
WideHash hash_bytes_wide(const void *bytes, size_t length, uint64_t seed);

/* Returns a 128-bit hash of the bytes and `tag` together. Each tag gives an unrelated one. */
WideHash hash_bytes_tagged(const void *bytes, size_t length, uint64_t tag);

#endif
