#include "runtime/ir/program.h"

#include <stdlib.h>

#include "runtime/ir/claims.h"

void program_free(Program *program) {
    if (!program)
        return;
    for (uint32_t i = 0; program->claims && i < program->claims->mapping_count; i++) {
        program_free(program->claims->mappings[i].image);
        program_free(program->claims->mappings[i].reader);
    }
    arena_free(&program->arena);
    free(program);
}
