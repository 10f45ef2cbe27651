#include <criterion/criterion.h>
#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "runtime/base/arena.h"
#include "runtime/base/file.h"
#include "runtime/base/hash.h"
#include "runtime/base/random.h"
#include "runtime/base/set.h"
#include "runtime/base/spelling.h"

TestSuite(base, .timeout = 60);

Test(base, an_arena_gives_zeroed_aligned_memory_up_to_its_limit) {
    Arena arena = {.limit = 1 << 20};
    for (size_t size = 1; size < 200000; size *= 7) {
        unsigned char *bytes = arena_allocate(&arena, size, 1);
        cr_assert_eq((uintptr_t)bytes % alignof(max_align_t), 0);
        cr_expect(bytes[0] == 0 && bytes[size - 1] == 0);
        memset(bytes, 0xff, size);
    }
    cr_expect_null(arena_allocate(&arena, 1 << 20, 1));
    cr_expect_null(arena_allocate(&arena, SIZE_MAX / 2 + 1, 2));
    arena_free(&arena);
    cr_expect_str_eq(arena_format(&arena, "%s%d", arena_string(&arena, "east", 1), 4), "e4");
    arena_free(&arena);
}

Test(base, an_extended_array_keeps_its_elements) {
    Arena arena = {0};
    int *numbers = NULL;
    int *others = NULL;
    size_t count = 0;
    size_t other_count = 0;
    for (int i = 0; i < 1000; i++) {
        ARENA_APPEND(&arena, numbers, count, i);
        ARENA_APPEND(&arena, others, other_count, -1);
    }
    for (int i = 0; i < 1000; i++)
        cr_assert_eq(numbers[i], i);
    arena_free(&arena);
}

Test(base, text_grows_and_is_cut) {
    Text text = {0};
    cr_expect_str_eq(text_string(&text), "");
    for (int i = 0; i < 1000; i++)
        text_format(&text, "%03d", i);
    cr_expect_eq(text.length, 3000);
    cr_expect_str_eq(text.bytes + 2994, "998999");
    text_cut(&text, 4);
    text_cut(&text, 9);
    text_add_char(&text, '-');
    text_add(&text, "x");
    cr_expect_str_eq(text_string(&text), "0000-x");
    text_free(&text);
}

Test(base, errors_gain_context_and_never_overflow) {
    Error error = {0};
    cr_expect_not(error_set(&error, ERROR_USAGE, "no %s", "board"));
    error_prefix(&error, "line %d: ", 3);
    error_append(&error, "!");
    cr_expect_str_eq(error.message, "line 3: no board!");
    cr_expect_eq(error.kind, ERROR_USAGE);
    error_append(&error, "%9000d", 1);
    error_prefix(&error, "more");
    cr_expect_eq(strlen(error.message), ERROR_MESSAGE_SIZE - 1);
}

Test(base, a_file_comes_back_whole_within_its_limit) {
    char path[] = "/tmp/abg-test-XXXXXX";
    close(mkstemp(path));
    Error error = {0};
    Text text = {0};
    cr_assert(file_write(path, "a\0b", 3, &error), "%s", error.message);
    cr_assert(file_read(path, 3, &text, &error));
    cr_expect(text.length == 3 && memcmp(text.bytes, "a\0b", 3) == 0);
    cr_expect(!file_read(path, 2, &text, &error) && strstr(error.message, "limit of 2 bytes"));
    remove(path);
    cr_expect(!file_read(path, 3, &text, &error) && strstr(error.message, path));
    cr_expect(!file_write("/dev/null/file", "", 0, &error) && strstr(error.message, "cannot write"));
    text_free(&text);
}

/* With no descriptor to spare, opening fails before it sees that the file exists. */
Test(base, creating_a_file_never_harms_one_that_exists) {
    char path[] = "/tmp/abg-test-XXXXXX";
    close(mkstemp(path));
    remove(path);
    Error error = {0};
    cr_assert(file_create(path, "old", 3, &error), "%s", error.message);
    cr_expect(!file_create(path, "new", 3, &error) && strstr(error.message, "exists already"));
    struct rlimit usual;
    getrlimit(RLIMIT_NOFILE, &usual);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, usual.rlim_max});
    const bool is_created = file_create(path, "new", 3, &error);
    setrlimit(RLIMIT_NOFILE, &usual);
    Text text = {0};
    cr_expect(!is_created && file_read(path, 3, &text, &error));
    cr_expect_str_eq(text_string(&text), "old");
    text_free(&text);
    remove(path);
}

Test(base, the_hash_is_the_published_xxh3) {
    cr_expect_eq(hash_bytes("", 0), UINT64_C(0x2d06800538d394c2));
}

static int compare_hashes(const void *left, const void *right) {
    return memcmp(left, right, sizeof(WideHash));
}

/* The first byte of each word counts, as the variables of a small state do. */
Test(base, like_bytes_with_like_tags_have_different_hashes) {
    enum { VALUES = 8, TAGS = 16, COUNT = VALUES * VALUES * TAGS };
    WideHash hashes[COUNT];
    for (uint64_t i = 0; i < COUNT; i++) {
        const uint64_t words[] = {i % VALUES, i / VALUES % VALUES};
        hashes[i] = hash_bytes_tagged(words, sizeof words, i / VALUES / VALUES);
    }
    qsort(hashes, COUNT, sizeof *hashes, compare_hashes);
    for (size_t i = 1; i < COUNT; i++)
        cr_assert_neq(compare_hashes(&hashes[i - 1], &hashes[i]), 0);
}

Test(base, random_numbers_spread_evenly_below_their_bound) {
    Random random = random_from_seed(1);
    int counts[6] = {0};
    for (int i = 0; i < 60000; i++)
        counts[random_below(&random, 6)]++;
    for (int i = 0; i < 6; i++)
        cr_expect(counts[i] > 9500 && counts[i] < 10500);
    cr_expect_eq(random_below(&random, 0), 0);
}

Test(base, a_shift_in_place_moves_each_member) {
    enum { WORDS = 3, SLOTS = WORDS * WORD_BITS };
    const Word set[WORDS] = {UINT64_C(0x8000000000000001), UINT64_C(0xf0f0123456789abc), ~(Word)0 << 60};
    for (int distance = -SLOTS - 1; distance <= SLOTS + 1; distance++) {
        Word shifted[WORDS];
        set_copy(shifted, set, WORDS);
        set_shift(shifted, shifted, distance, WORDS);
        bool is_right = true;
        for (int point = 0; point < SLOTS; point++)
            is_right &= set_has(shifted, point, WORDS) == set_has(set, point - distance, WORDS);
        cr_assert(is_right, "distance %d", distance);
    }
}

Test(base, members_are_visited_in_order) {
    const Point members[] = {0, 63, 64, 191};
    Word set[3] = {0};
    for (int i = 0; i < 4; i++)
        set_add(set, members[i]);
    int count = 0;
    SET_FOR_EACH (point, set, 3) {
        cr_assert_eq(point, members[count]);
        cr_assert_eq(set_nth(set, count++, 3), point);
    }
    cr_expect_eq(count, 4);
    Word fewer[3];
    set_copy(fewer, set, 3);
    set_remove(fewer, 191);
    cr_expect(set_within(fewer, set, 3) && !set_within(set, fewer, 3));
}

static const char *suggestion(const char *written) {
    static const char *const names[] = {"north", "south", "northeast"};
    Spelling spelling = {.written = written};
    for (int i = 0; i < 3; i++)
        spelling_offer(&spelling, names[i]);
    return spelling.best ? spelling.best : "";
}

Test(base, only_a_near_name_is_suggested) {
    cr_expect_str_eq(suggestion("nort"), "north");
    cr_expect_str_eq(suggestion("suoth"), "south");
    cr_expect_str_eq(suggestion("NorthEast"), "northeast");
    cr_expect_str_eq(suggestion("west"), "");
}
