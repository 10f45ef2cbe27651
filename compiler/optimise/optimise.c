#include "compiler/optimise/optimise.h"

#include "compiler/optimise/passes.h"

void optimise(Program *program, Passes omitted, Arena *arena) {
    Arena *scratch = arena_child(arena);
    for (Function *function = program->functions; function < program->functions + program->function_count;
         function++) {
        if (pass_runs(omitted, PASS_BRANCHES))
            fold_branches(program, function);
        if (pass_runs(omitted, PASS_COPIES))
            forward_copies(function, scratch);
        if (pass_runs(omitted, PASS_STORES))
            remove_dead_stores(program, function, scratch);
        if (pass_runs(omitted, PASS_DEAD_CODE))
            remove_dead_code(function, scratch);
        if (pass_runs(omitted, PASS_COPIES))
            write_in_place(function, scratch);
        if (pass_runs(omitted, PASS_REGISTERS))
            share_registers(function, scratch);
        arena_free(scratch);
    }
}
