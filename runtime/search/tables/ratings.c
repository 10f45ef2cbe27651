#include "runtime/search/tables/ratings.h"

#include <stdlib.h>
#include <string.h>
#ifdef ABG_HAS_ZSTD
#include <zstd.h>
#endif

/* The version covers the numbering of the entries too. */
static const Shelf shelf = {.name = "tables", .version = 1, .limit = UINT64_C(8) << 30};

/* The stored form is the coding, the bytes of a rating, and then the coded bytes. */
enum { CODING_PLAIN, CODING_ZSTD };
enum { HEADER_SIZE = 2, ZSTD_LEVEL = 5 };

bool ratings_make(Ratings *ratings, size_t count, Rating greatest, Budget *budget) {
    if (!block_make(&ratings->bytes, greatest > UINT8_MAX ? 2 * count : count, budget))
        return false;
    ratings->count = count;
    return true;
}

static void write_coded(const Ratings *ratings, char coding, const void *bytes, size_t length, Text *stored) {
    text_add_char(stored, coding);
    text_add_char(stored, (char)(ratings->bytes.size / ratings->count));
    text_add_bytes(stored, bytes, length);
}

void ratings_write(const Ratings *ratings, Text *stored) {
    const Block *plain = &ratings->bytes;
#ifdef ABG_HAS_ZSTD
    void *coded = malloc(plain->size);
    const size_t length =
        coded ? ZSTD_compress(coded, plain->size, plain->bytes, plain->size, ZSTD_LEVEL) : 0;
    const bool is_shorter = length && !ZSTD_isError(length);
    if (is_shorter)
        write_coded(ratings, CODING_ZSTD, coded, length, stored);
    free(coded);
    if (is_shorter)
        return;
#endif
    write_coded(ratings, CODING_PLAIN, plain->bytes, plain->size, stored);
}

static bool decode(uint8_t coding, const uint8_t *coded, size_t length, const Block *plain) {
#ifdef ABG_HAS_ZSTD
    if (coding == CODING_ZSTD)
        return ZSTD_decompress(plain->bytes, plain->size, coded, length) == plain->size;
#endif
    if (coding != CODING_PLAIN || length != plain->size)
        return false;
    memcpy(plain->bytes, coded, length);
    return true;
}

bool ratings_read(Ratings *ratings, size_t count, const void *stored, size_t length, Budget *budget) {
    const uint8_t *bytes = stored;
    if (length < HEADER_SIZE || bytes[1] < 1 || bytes[1] > 2 ||
        !ratings_make(ratings, count, bytes[1] > 1 ? UINT16_MAX : UINT8_MAX, budget))
        return false;
    if (decode(bytes[0], bytes + HEADER_SIZE, length - HEADER_SIZE, &ratings->bytes))
        return true;
    ratings_free(ratings, budget);
    return false;
}

void ratings_save(const Ratings *ratings, CacheKey key) {
    Text stored = {0};
    ratings_write(ratings, &stored);
    if (!stored.failed)
        cache_write(&shelf, key, stored.bytes, stored.length);
    text_free(&stored);
}

bool ratings_load(Ratings *ratings, size_t count, CacheKey key, Budget *budget) {
    Text stored = {0};
    const bool is_loaded =
        cache_read(&shelf, key, &stored) && ratings_read(ratings, count, stored.bytes, stored.length, budget);
    text_free(&stored);
    return is_loaded;
}

void ratings_free(Ratings *ratings, Budget *budget) {
    block_free(&ratings->bytes, budget);
    ratings->count = 0;
}
