/* Links a program and the runtime into an executable or a shared library, through the system's cc. */
#ifndef ABG_DRIVER_BUILD_H
#define ABG_DRIVER_BUILD_H

#include "runtime/ir/program.h"

typedef struct {
    const Program *program;
    const Text *object; /* its native code; empty for a game that is to be interpreted */
    bool is_library;
    const char *output;
} BuildRequest;

/* Writes the output whole or not at all, and leaves no other file behind. */
bool build_link(const BuildRequest *request, Error *error);

#endif
