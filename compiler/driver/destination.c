#include "compiler/driver/destination.h"

#include "runtime/base/file.h"

const char *destination_of(const Command *command, Error *error) {
    const char *path = option_text(&command->options, OPTION_OUTPUT);
    const char *ending = strrchr(path, '.');
    if (file_is_same(path, command->path))
        error_set(error, ERROR_USAGE, "-o %s would overwrite the game itself", path);
    else if (ending && strcmp(ending, ".abg") == 0)
        error_set(error, ERROR_USAGE, "-o %s names a source file; choose another ending", path);
    else
        return path;
    return NULL;
}
