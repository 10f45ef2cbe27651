/* The passes, each over one function of a verified program, which it leaves verified. */
#ifndef ABG_OPTIMISE_PASSES_H
#define ABG_OPTIMISE_PASSES_H

#include "runtime/ir/program.h"

/* Keeps only the branch that a constant condition takes. */
void fold_branches(const Program *program, Function *function);

/* Reads a copied register itself, for as long as it has not been written again. */
void forward_copies(Function *function, Arena *scratch);

/* Removes each write to the state that is overwritten, or undone by a trial, before anything can read it. */
void remove_dead_stores(const Program *program, Function *function, Arena *scratch);

/* Removes the instructions and blocks that nothing depends on. */
void remove_dead_code(Function *function, Arena *scratch);

/* Joins an instruction to the copy that follows it, where that is its result's only use. */
void write_in_place(Function *function, Arena *scratch);

/* Renumbers the registers, so that those never in use at once are one. This comes last. */
void share_registers(Function *function, Arena *scratch);

#endif
