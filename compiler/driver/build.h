/* Links a program and the runtime into an executable or a shared library, through the system's cc. */
#ifndef ABG_DRIVER_BUILD_H
#define ABG_DRIVER_BUILD_H

#include "runtime/ir/program.h"

/* With its number, from 1, this names the code in each object but the first. */
#define IMAGE_CODE_SYMBOL "abg_image_code_%zu"

typedef struct {
    const Program *program;
    Text *objects; /* its native code, and then that of abg_built_images; none if it is to be interpreted */
    size_t object_count;
    bool is_library;
    const char *output;
} BuildRequest;

/* Writes the output whole or not at all, and leaves no other file behind. */
bool build_link(const BuildRequest *request, Error *error);

#endif
