#include "runtime/base/cache.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "runtime/base/hash.h"

enum { KEY_DIGITS = 32, PART_LIFETIME_SECONDS = 3600 };

static const char MAGIC[8] = "abgcache";
static const char ENTRY_ENDING[] = ".entry";
static const char PART_ENDING[] = ".part-"; /* and six letters: an entry that is being written */

/* In this machine's byte order: on another the version differs, so the entry is rebuilt. */
typedef struct {
    char magic[sizeof MAGIC];
    uint64_t version;
    CacheKey key;
    uint64_t length, checksum;
} Header;

typedef struct {
    char name[KEY_DIGITS + sizeof ENTRY_ENDING];
    struct timespec used;
    uint64_t size;
} Stored;

void cache_key_add(CacheKey *key, const void *bytes, size_t length) {
    const WideHash own = hash_bytes_wide(bytes, length, 0);
    const uint64_t both[] = {key->low, key->high, own.low, own.high};
    const WideHash joined = hash_bytes_wide(both, sizeof both, 0);
    *key = (CacheKey){joined.low, joined.high};
}

static Header header_of(const Shelf *shelf, CacheKey key, const void *bytes, size_t length) {
    Header header = {
        .version = shelf->version, .key = key, .length = length, .checksum = hash_bytes(bytes, length)};
    memcpy(header.magic, MAGIC, sizeof MAGIC);
    return header;
}

static bool name_folder(const Shelf *shelf, Text *path) {
    const char *own = getenv("ABG_CACHE");
    const char *common = getenv("XDG_CACHE_HOME");
    const char *home = getenv("HOME");
    if (own && strcmp(own, "off") == 0)
        return false;
    if (own && *own)
        text_add(path, own);
    else if (common && *common == '/')
        text_format(path, "%s/abg", common);
    else if (home && *home == '/')
        text_format(path, "%s/.cache/abg", home);
    else
        return false;
    text_format(path, "/%s", shelf->name);
    return !path->failed;
}

static bool name_entry(CacheKey key, const char *ending, Text *path) {
    text_format(path, "/%016" PRIx64 "%016" PRIx64 "%s", key.high, key.low, ending);
    return !path->failed;
}

bool cache_folder(const Shelf *shelf, Text *path) {
    const size_t start = path->length;
    if (!name_folder(shelf, path))
        return false;
    char *folder = path->bytes + start;
    for (char *slash = strchr(folder + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(folder, S_IRWXU);
        *slash = '/';
    }
    return mkdir(folder, S_IRWXU) == 0 || errno == EEXIST;
}

/* An entry may hold code, so one that another user could have written is not trusted. */
static bool is_private(const struct stat *status) {
    return S_ISREG(status->st_mode) && status->st_uid == geteuid() &&
           !(status->st_mode & (S_IWGRP | S_IWOTH));
}

static bool read_entry(FILE *file, const Shelf *shelf, CacheKey key, Text *contents) {
    struct stat status;
    Header found;
    if (fstat(fileno(file), &status) != 0 || !is_private(&status) ||
        fread(&found, sizeof found, 1, file) != 1 || found.length != status.st_size - sizeof found ||
        found.length > shelf->limit)
        return false;
    const size_t start = contents->length;
    char buffer[16384];
    for (size_t length = 0; (length = fread(buffer, 1, sizeof buffer, file)) > 0;)
        text_add_bytes(contents, buffer, length);
    const Header expected = header_of(shelf, key, text_string(contents) + start, contents->length - start);
    if (memcmp(&found, &expected, sizeof found) == 0)
        return true;
    text_cut(contents, start);
    return false;
}

bool cache_read(const Shelf *shelf, CacheKey key, Text *contents) {
    Text path = {0};
    const bool is_named = name_folder(shelf, &path) && name_entry(key, ENTRY_ENDING, &path);
    const int descriptor = is_named ? open(path.bytes, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    text_free(&path);
    if (descriptor < 0)
        return false;
    FILE *file = fdopen(descriptor, "rb");
    if (!file) {
        close(descriptor);
        return false;
    }
    const bool is_read = read_entry(file, shelf, key, contents);
    if (is_read)
        futimens(descriptor, NULL);
    fclose(file);
    return is_read;
}

static int compare_newest_first(const void *left, const void *right) {
    const struct timespec a = ((const Stored *)left)->used;
    const struct timespec b = ((const Stored *)right)->used;
    if (a.tv_sec != b.tv_sec)
        return a.tv_sec < b.tv_sec ? 1 : -1;
    return (a.tv_nsec < b.tv_nsec) - (a.tv_nsec > b.tv_nsec);
}

/* Appends a Stored for each entry, and removes what a killed writer left. Other files are not ours. */
static void list_entries(DIR *folder, Text *list) {
    for (const struct dirent *file = readdir(folder); file; file = readdir(folder)) {
        struct stat status;
        if (strspn(file->d_name, "0123456789abcdef") != KEY_DIGITS ||
            fstatat(dirfd(folder), file->d_name, &status, 0) != 0)
            continue;
        const char *ending = file->d_name + KEY_DIGITS;
        if (strcmp(ending, ENTRY_ENDING) == 0) {
            Stored stored = {.used = status.st_mtim, .size = (uint64_t)status.st_size};
            memcpy(stored.name, file->d_name, sizeof stored.name);
            text_add_bytes(list, &stored, sizeof stored);
        } else if (strncmp(ending, PART_ENDING, strlen(PART_ENDING)) == 0 &&
                   time(NULL) - status.st_mtime > PART_LIFETIME_SECONDS) {
            unlinkat(dirfd(folder), file->d_name, 0);
        }
    }
}

/* Removes the entries used longest ago until the rest take at most `room` bytes. */
static void trim(const char *path, uint64_t room) {
    DIR *folder = opendir(path);
    if (!folder)
        return;
    Text list = {0};
    list_entries(folder, &list);
    Stored *entries = (Stored *)list.bytes;
    const size_t count = list.length / sizeof *entries;
    if (count)
        qsort(entries, count, sizeof *entries, compare_newest_first);
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++) {
        total += entries[i].size;
        if (total > room)
            unlinkat(dirfd(folder), entries[i].name, 0);
    }
    text_free(&list);
    closedir(folder);
}

/* `part` is a pattern for mkstemp(), which makes a file that only its owner can read or write. */
static bool write_entry(char *part, const char *path, const Header *header, const void *bytes) {
    const int descriptor = mkstemp(part);
    if (descriptor < 0)
        return false;
    FILE *file = fdopen(descriptor, "wb");
    const bool is_written = file && fwrite(header, sizeof *header, 1, file) == 1 &&
                            (!header->length || fwrite(bytes, header->length, 1, file) == 1);
    const bool is_closed = (file ? fclose(file) : close(descriptor)) == 0;
    if (is_written && is_closed && rename(part, path) == 0)
        return true;
    unlink(part);
    return false;
}

bool cache_write(const Shelf *shelf, CacheKey key, const void *bytes, size_t length) {
    Text path = {0};
    Text part = {0};
    bool is_written = false;
    if (sizeof(Header) + length <= shelf->limit && cache_folder(shelf, &path)) {
        trim(path.bytes, shelf->limit - sizeof(Header) - length);
        text_add(&part, path.bytes);
        name_entry(key, PART_ENDING, &part);
        text_add(&part, "XXXXXX");
        const Header header = header_of(shelf, key, bytes, length);
        is_written = !part.failed && name_entry(key, ENTRY_ENDING, &path) &&
                     write_entry(part.bytes, path.bytes, &header, bytes);
    }
    text_free(&part);
    text_free(&path);
    return is_written;
}
