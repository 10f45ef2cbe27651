/* main() of an executable that `abg build` made. */
#include <stdio.h>

#include "runtime/commands/command.h"
#include "runtime/engine/built.h"
#include "runtime/ir/image.h"

int main(int count, char **arguments) {
    const char *path = count > 0 ? arguments[0] : "game";
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    Error error = {0};
    Program *program = image_read(abg_built_image, abg_built_image_length, &error);
    if (!program) {
        fprintf(stderr, "%s: %s\n", name, error.message);
        return STATUS_FAULT;
    }
    const Host host = {.name = name, .program = program, .native = &abg_native_code};
    const int status = command_main(&host, count, arguments);
    program_free(program);
    return status;
}
