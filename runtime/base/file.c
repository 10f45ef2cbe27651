#define _XOPEN_SOURCE 700 /* NOLINT: for realpath */
#include "runtime/base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool file_read(const char *path, size_t limit, Text *contents, Error *error) {
    FILE *file = fopen(path, "rb");
    if (!file)
        return error_set(error, ERROR_INPUT, "cannot read %s: %s", path, strerror(errno));
    char buffer[16384];
    struct stat status;
    const bool is_too_long = fstat(fileno(file), &status) == 0 && (uint64_t)status.st_size > limit;
    size_t total = is_too_long ? limit + 1 : 0;
    size_t length = 0;
    while (total <= limit && (length = fread(buffer, 1, sizeof buffer, file)) > 0) {
        text_add_bytes(contents, buffer, length);
        total += length;
    }
    const int cause = ferror(file) ? errno : 0;
    fclose(file);
    if (cause)
        return error_set(error, ERROR_INPUT, "cannot read %s: %s", path, strerror(cause));
    if (total > limit)
        return error_set(error, ERROR_INPUT, "%s is longer than the limit of %zu bytes", path, limit);
    return !contents->failed || error_out_of_memory(error);
}

bool file_check_regular(const char *path, Error *error) {
    struct stat status;
    return stat(path, &status) != 0 || S_ISREG(status.st_mode) || S_ISDIR(status.st_mode) ||
           error_set(error, ERROR_INPUT, "%s is a device or a pipe, and not a file", path);
}

/* These return 0, or the cause of the failure. */
static int write_all(int file, const char *bytes, size_t length) {
    while (length) {
        const ssize_t written = write(file, bytes, length);
        if (written < 0 && errno == EINTR)
            continue;
        if (written < 0)
            return errno;
        bytes += written;
        length -= (size_t)written;
    }
    return 0;
}

static int write_to(const char *path, int flags, const char *bytes, size_t length) {
    const int file = open(path, O_WRONLY | flags, 0666);
    if (file < 0)
        return errno;
    int cause = write_all(file, bytes, length);
    /* A full disk may show only now, and a name must not reach the disk before its contents. */
    if (!cause && flags & O_CREAT && fsync(file) != 0 && errno != EINVAL)
        cause = errno;
    return close(file) != 0 && !cause ? errno : cause;
}

/* Gives a finished file its name. Returns 0, or the cause of the failure. */
typedef int Naming(const char *temporary, const char *path);

static int name_in_place_of(const char *temporary, const char *path) {
    struct stat earlier;
    if (stat(path, &earlier) == 0)
        chmod(temporary, earlier.st_mode & 0777);
    return rename(temporary, path) == 0 ? 0 : errno;
}

/* A link never replaces a file. Where the file system has no links, a look must do. */
static int name_if_free(const char *temporary, const char *path) {
    struct stat earlier;
    if (link(temporary, path) == 0) {
        unlink(temporary);
        return 0;
    }
    return lstat(path, &earlier) == 0 ? EEXIST : name_in_place_of(temporary, path);
}

static int write_whole(const char *path, const void *bytes, size_t length, Naming *give_name) {
    Text temporary = {0};
    int cause = EEXIST;
    /* A killed process may have had this one's number, as is usual in a container. */
    for (long number = getpid(); cause == EEXIST; number++) {
        text_cut(&temporary, 0);
        text_format(&temporary, "%s.%ld.part", path, number);
        if (temporary.failed) {
            text_free(&temporary);
            return ENOMEM;
        }
        cause = write_to(temporary.bytes, O_CREAT | O_EXCL, bytes, length);
    }
    if (!cause)
        cause = give_name(temporary.bytes, path);
    if (cause)
        unlink(temporary.bytes);
    text_free(&temporary);
    return cause;
}

static bool is_one_file(const struct stat *first, const struct stat *second) {
    return first->st_dev == second->st_dev && first->st_ino == second->st_ino;
}

/* Renaming would replace a device, a pipe, or the log that /dev/stdout leads to, so they are written in
 * place. */
static int write_as_fits(const char *path, const void *bytes, size_t length) {
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    if (exists && !S_ISREG(status.st_mode))
        return write_to(path, 0, bytes, length);
    struct stat output;
    for (int stream = STDOUT_FILENO; exists && stream <= STDERR_FILENO; stream++)
        if (fstat(stream, &output) == 0 && is_one_file(&status, &output))
            return write_all(stream, bytes, length);
    char *target = realpath(path, NULL); /* a symbolic link stays one */
    const int cause = write_whole(target ? target : path, bytes, length, name_in_place_of);
    free(target);
    return cause;
}

bool file_write(const char *path, const void *bytes, size_t length, Error *error) {
    const int cause = write_as_fits(path, bytes, length);
    return !cause || error_set(error, ERROR_SYSTEM, "cannot write %s: %s", path, strerror(cause));
}

bool file_create(const char *path, const void *bytes, size_t length, Error *error) {
    const int cause = write_whole(path, bytes, length, name_if_free);
    if (cause == EEXIST)
        return error_set(error, ERROR_INPUT, "%s exists already, and is left as it is", path);
    return !cause || error_set(error, ERROR_SYSTEM, "cannot write %s: %s", path, strerror(cause));
}

bool file_is_same(const char *left, const char *right) {
    struct stat first;
    struct stat second;
    return left && right && stat(left, &first) == 0 && stat(right, &second) == 0 &&
           is_one_file(&first, &second);
}
