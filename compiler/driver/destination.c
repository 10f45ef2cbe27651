#include "compiler/driver/destination.h"

#include <sys/stat.h>

static bool is_same_file(const char *left, const char *right) {
    struct stat one;
    struct stat other;
    return stat(left, &one) == 0 && stat(right, &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}

const char *destination_of(const Command *command, Error *error) {
    const char *path = option_text(&command->options, OPTION_OUTPUT);
    const char *ending = strrchr(path, '.');
    if (is_same_file(path, command->path))
        error_set(error, ERROR_USAGE, "-o %s would overwrite the game itself", path);
    else if (ending && strcmp(ending, ".abg") == 0)
        error_set(error, ERROR_USAGE, "-o %s names a source file; choose another ending", path);
    else
        return path;
    return NULL;
}
