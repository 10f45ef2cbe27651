/* What a table holds for each entry, in memory and on disk. */
#ifndef ABG_SEARCH_TABLES_RATINGS_H
#define ABG_SEARCH_TABLES_RATINGS_H

#include "runtime/base/cache.h"
#include "runtime/search/block.h"

/* A state's value for the side to move. From RATING_DECIDED on it is twice the turns to the end more than
 * that, and 1 more again for a loss. */
typedef uint32_t Rating;
enum {
    RATING_DRAW,
    RATING_VOID, /* there is no such state, or a fault can be reached from it, or its end is too far off */
    RATING_DECIDED,
    RATING_LIMIT = 1 << 16,
};

/* Returns the rating of a game that ends after so many turns. */
static inline Rating rating_of(bool is_loss, uint32_t turns) {
    return turns < (RATING_LIMIT - RATING_DECIDED) / 2 ? RATING_DECIDED + 2 * turns + is_loss : RATING_VOID;
}

/* Take a decided rating apart. */
static inline bool rating_is_loss(Rating rating) {
    return rating % 2;
}
static inline uint32_t rating_turns(Rating rating) {
    return (rating - RATING_DECIDED) / 2;
}

/* The low bytes of all the entries, and then the high bytes if any is not 0. Zero is none. */
typedef struct {
    Block bytes;
    size_t count;
} Ratings;

/* Returns an entry's rating. */
static inline Rating ratings_at(const Ratings *ratings, size_t entry) {
    const uint8_t *bytes = ratings->bytes.bytes;
    return ratings->bytes.size > ratings->count ? bytes[entry] | (Rating)bytes[ratings->count + entry] << 8
                                                : bytes[entry];
}

/* Makes `count` draws, with room for ratings up to `greatest`. Returns false if the memory has run out. */
bool ratings_make(Ratings *ratings, size_t count, Rating greatest, Budget *budget);

/* Sets an entry's rating. */
static inline void ratings_set(Ratings *ratings, size_t entry, Rating rating) {
    uint8_t *bytes = ratings->bytes.bytes;
    bytes[entry] = (uint8_t)rating;
    if (ratings->bytes.size > ratings->count)
        bytes[ratings->count + entry] = (uint8_t)(rating >> 8);
}

/* Appends the ratings as they are stored: compressed, if abg was built with zstd. */
void ratings_write(const Ratings *ratings, Text *stored);

/* Makes `count` ratings from their stored form. Returns false, with none made, if it is damaged or holds
 * another number, or if the memory has run out. */
bool ratings_read(Ratings *ratings, size_t count, const void *stored, size_t length, Budget *budget);

/* The same to and from the cache. */
void ratings_save(const Ratings *ratings, CacheKey key);
bool ratings_load(Ratings *ratings, size_t count, CacheKey key, Budget *budget);

/* Releases their memory, and leaves none. */
void ratings_free(Ratings *ratings, Budget *budget);

#endif
