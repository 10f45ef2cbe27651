#include <sys/stat.h>

#include "runtime/base/file.h"
#include "runtime/commands/command.h"
#include "runtime/ir/image.h"

static bool is_same_file(const char *left, const char *right) {
    struct stat one;
    struct stat other;
    return stat(left, &one) == 0 && stat(right, &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}

static bool run(Command *command, Error *error) {
    const char *path = option_text(&command->options, OPTION_OUTPUT);
    if (is_same_file(path, command->path))
        return error_set(error, ERROR_USAGE, "-o %s would overwrite the game itself", path);
    Text image = {0};
    image_write(command->program, &image);
    const bool is_written =
        image.failed ? error_out_of_memory(error) : file_write(path, image.bytes, image.length, error);
    if (is_written) {
        command_put(command, "file", json_of_string(path));
        command_put(command, "bytes", json_integer((json_int_t)image.length));
    }
    text_free(&image);
    return is_written;
}

const Verb verb_compile = {
    .name = "compile",
    .summary = "write the compiled game as a .abgc file",
    .needs = NEEDS_PROGRAM,
    .required = OPTION_LIST(OPTION_OUTPUT),
    .run = run,
};
