#include "compiler/optimise/optimise.h"

#include "compiler/optimise/passes.h"

void optimise(Program *program, Arena *scratch) {
    for (Function *function = program->functions; function < program->functions + program->function_count;
         function++) {
        fold_branches(program, function);
        forward_copies(function, scratch);
        remove_dead_code(function, scratch);
        write_in_place(function, scratch);
        share_registers(function, scratch);
    }
}
