#include <criterion/criterion.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/base/cache.h"

enum { KEYS = 4, PATH_SIZE = 128, HEADER_SIZE = 48 };

static const char CONTENTS[] = "some contents";
static const Shelf SHELF = {"shelf", 1, 3 * (HEADER_SIZE + sizeof CONTENTS)};

static const char *path_of(uint64_t key, char path[PATH_SIZE]) {
    snprintf(path, PATH_SIZE, "%s/shelf/%032" PRIx64 ".entry", getenv("ABG_CACHE"), key);
    return path;
}

static void make_folder(void) {
    char folder[] = "/tmp/abg-cache-XXXXXX";
    cr_assert_not_null(mkdtemp(folder));
    setenv("ABG_CACHE", folder, 1);
}

static void remove_folder(void) {
    char path[PATH_SIZE];
    for (uint64_t key = 0; key < KEYS; key++)
        unlink(path_of(key, path));
    *strrchr(path, '/') = '\0';
    rmdir(path);
    rmdir(getenv("ABG_CACHE"));
}

TestSuite(cache, .timeout = 60, .init = make_folder, .fini = remove_folder);

static void put(uint64_t key) {
    cr_assert(cache_write(&SHELF, (CacheKey){key, 0}, CONTENTS, sizeof CONTENTS));
}

static bool holds(const Shelf *shelf, uint64_t key) {
    Text text = {0};
    const bool is_read = cache_read(shelf, (CacheKey){key, 0}, &text);
    cr_expect_str_eq(text_string(&text), is_read ? CONTENTS : "");
    text_free(&text);
    return is_read;
}

Test(cache, an_entry_is_found_by_its_own_key_and_version_alone) {
    put(0);
    cr_expect(holds(&SHELF, 0));
    cr_expect_not(holds(&SHELF, 1));
    cr_expect_not(holds(&(Shelf){SHELF.name, 2, SHELF.limit}, 0));
    char from[PATH_SIZE];
    char to[PATH_SIZE];
    cr_assert_eq(rename(path_of(0, from), path_of(1, to)), 0);
    cr_expect_not(holds(&SHELF, 1));
}

Test(cache, a_damaged_or_shared_entry_is_a_miss) {
    char path[PATH_SIZE];
    path_of(0, path);
    for (size_t place = 0; place < HEADER_SIZE + sizeof CONTENTS; place++) {
        put(0);
        const int file = open(path, O_RDWR);
        char byte = 0;
        cr_assert_eq(pread(file, &byte, 1, (off_t)place), 1);
        byte ^= 1;
        cr_assert_eq(pwrite(file, &byte, 1, (off_t)place), 1);
        close(file);
        cr_expect_not(holds(&SHELF, 0), "changed at %zu", place);
        put(0);
        cr_assert_eq(truncate(path, (off_t)place), 0);
        cr_expect_not(holds(&SHELF, 0), "cut at %zu", place);
    }
    put(0);
    chmod(path, 0666);
    cr_expect_not(holds(&SHELF, 0));
}

Test(cache, a_full_shelf_loses_the_entry_that_was_used_longest_ago) {
    char path[PATH_SIZE];
    for (uint64_t key = 0; key < 3; key++) {
        put(key);
        const struct timespec times[] = {{(time_t)key, 0}, {(time_t)key, 0}};
        utimensat(AT_FDCWD, path_of(key, path), times, 0);
    }
    cr_expect(holds(&SHELF, 0));
    put(3);
    for (uint64_t key = 0; key < KEYS; key++)
        cr_expect_eq(holds(&SHELF, key), key != 1);
}
