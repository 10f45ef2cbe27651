#include "runtime/base/hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t hash_bytes(const void *bytes, size_t length) {
    return XXH3_64bits(bytes, length);
}

WideHash hash_bytes_wide(const void *bytes, size_t length, uint64_t seed) {
    const XXH128_hash_t hash = XXH3_128bits_withSeed(bytes, length, seed);
    return (WideHash){hash.low64, hash.high64};
}

WideHash hash_bytes_tagged(const void *bytes, size_t length, uint64_t tag) {
    const XXH128_hash_t plain = XXH3_128bits(bytes, length);
    const XXH128_hash_t hash = XXH3_128bits_withSeed(&plain, sizeof plain, tag);
    return (WideHash){hash.low64, hash.high64};
}
