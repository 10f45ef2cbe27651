/* Which optimisations a compilation leaves out. */
#ifndef ABG_BUILDER_PASSES_H
#define ABG_BUILDER_PASSES_H

#include <stdbool.h>
#include <stdint.h>

typedef enum {
#define PASS(id, name) PASS_##id,
#include "compiler/builder/passes.def"
#undef PASS
    PASS_COUNT
} Pass;

/* A bit for each pass. */
typedef uint32_t Passes;
enum { ALL_PASSES = (1 << PASS_COUNT) - 1 };

/* Returns whether the pass runs, given those that are left out. */
static inline bool pass_runs(Passes omitted, Pass pass) {
    return !(omitted >> pass & 1);
}

#endif
