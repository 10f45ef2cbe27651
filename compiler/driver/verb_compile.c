#include "compiler/driver/destination.h"
#include "runtime/base/file.h"
#include "runtime/ir/image.h"

static bool run(Command *command, Error *error) {
    const char *path = destination_of(command, error);
    if (!path)
        return false;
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
