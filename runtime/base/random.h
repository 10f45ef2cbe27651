/* Seeded random numbers. Native code repeats random_below exactly, so every engine plays alike. */
#ifndef ABG_BASE_RANDOM_H
#define ABG_BASE_RANDOM_H

#include <stdint.h>

typedef uint64_t Random;

/* Knuth's 64-bit linear congruential generator; only its high half is used. */
#define RANDOM_MULTIPLIER UINT64_C(6364136223846793005)
#define RANDOM_INCREMENT UINT64_C(1442695040888963407)

/* Returns a generator for `seed`. Neighbouring seeds give unrelated streams. */
static inline Random random_from_seed(uint64_t seed) {
    seed = (seed ^ seed >> 30) * UINT64_C(0xbf58476d1ce4e5b9) + RANDOM_INCREMENT;
    seed = (seed ^ seed >> 27) * UINT64_C(0x94d049bb133111eb);
    return seed ^ seed >> 31;
}

/* Returns a number below `bound`, or 0 if that is 0. */
static inline uint32_t random_below(Random *random, uint32_t bound) {
    *random = *random * RANDOM_MULTIPLIER + RANDOM_INCREMENT;
    return (uint32_t)((*random >> 32) * bound >> 32);
}

#endif
