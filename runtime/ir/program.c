#include "runtime/ir/program.h"

#include <stdlib.h>

void program_free(Program *program) {
    if (!program)
        return;
    arena_free(&program->arena);
    free(program);
}
