/* Endgame tables in the cache, with the checksum mended: one is replaced, and the ending is solved. The first
 * byte chooses the table. The rest is what is stored; or, after an odd byte, ratings to fill the table with.
 */
#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>

#include "runtime/search/tables/ratings.h"
#include "tests/fuzz/support/fuzz.h"

enum { MOST_TABLES = 16, MOST_RATINGS = 1 << 16, KEY_DIGITS = 16, HEXADECIMAL = 16, CODING_PLAIN = 0 };

typedef struct {
    CacheKey key;
    Text stored;
    size_t count; /* of ratings */
} Original;

static const Shelf SHELF = {.name = "tables", .version = 1, .limit = 1 << 24};

static void solve(const char *nodes) {
    fuzz_command(fuzz_game("breakthrough size=5")->program,
                 (const char *[]){"solve", "--position", "white: pawn b1; black: pawn d5", "--method",
                                  "tables", "--all", "--nodes", nodes, NULL});
}

static size_t count_ratings(const Text *stored) {
    Budget budget = {0};
    Ratings ratings = {0};
    size_t count = 1;
    while (count < MOST_RATINGS && !ratings_read(&ratings, count, stored->bytes, stored->length, &budget))
        count++;
    ratings_free(&ratings, &budget);
    return count;
}

static uint64_t half_of_key(const char *digits) {
    char copy[KEY_DIGITS + 1] = {0};
    return strtoull(memcpy(copy, digits, KEY_DIGITS), NULL, HEXADECIMAL);
}

static size_t build_tables(Original *originals) {
    Text path = {0};
    text_format(&path, "%s.cache", fuzz_file("table", "", 0));
    setenv("ABG_CACHE", text_string(&path), 1);
    solve("1000000");
    text_add(&path, "/tables");
    DIR *folder = opendir(text_string(&path));
    FUZZ_CHECK(folder);
    size_t count = 0;
    for (const struct dirent *file; count < MOST_TABLES && (file = readdir(folder));) {
        if (strlen(file->d_name) < 2 * (size_t)KEY_DIGITS)
            continue;
        Original *original = &originals[count++];
        original->key =
            (CacheKey){.high = half_of_key(file->d_name), .low = half_of_key(file->d_name + KEY_DIGITS)};
        FUZZ_CHECK(cache_read(&SHELF, original->key, &original->stored));
        original->count = count_ratings(&original->stored);
    }
    closedir(folder);
    text_free(&path);
    FUZZ_CHECK(count);
    return count;
}

static void fill_table(size_t count, size_t width, const uint8_t *bytes, size_t length, Text *stored) {
    text_add_char(stored, CODING_PLAIN);
    text_add_char(stored, (char)width);
    for (size_t i = 0; i < count * width; i++)
        text_add_char(stored, (char)bytes[i % length]);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    static Original originals[MOST_TABLES];
    static size_t count;
    if (!count)
        count = build_tables(originals);
    if (length < 2)
        return 0;
    const Original *original = &originals[bytes[0] / 4 % count];
    Text stored = {0};
    if (bytes[0] % 2)
        fill_table(original->count, 1 + bytes[0] / 2 % 2, bytes + 1, length - 1, &stored);
    else
        text_add_bytes(&stored, bytes + 1, length - 1);
    FUZZ_CHECK(cache_write(&SHELF, original->key, stored.bytes, stored.length));
    solve("10000");
    FUZZ_CHECK(cache_write(&SHELF, original->key, original->stored.bytes, original->stored.length));
    text_free(&stored);
    return 0;
}
