/* Lowering: from the typed tree to IR, by running everything that is constant. */
#ifndef ABG_LOWER_LOWER_H
#define ABG_LOWER_LOWER_H

#include "compiler/builder/passes.h"
#include "compiler/check/typed.h"
#include "compiler/syntax/diagnostics.h"

/* Both stages allocate scratch memory from `arena` and the program's parts from its own, and both
 * arenas must have `on_failure`. They return false after reporting an error. A param that a setting
 * put out of range is reported in `error` instead, as a wrong call. */

/* Works out `program->board`, but for the `holes` and `obstacles` clauses. */
bool lower_board(const BoardPlan *plan, Passes omitted, Program *program, Arena *arena,
                 Diagnostics *diagnostics, Error *error);

typedef struct {
    bool has_probes, is_only_checked; /* as in CompileRequest */
    Passes omitted;
} LowerOptions;

/* Fills in the rest of the program, and warns of dead rules. */
bool lower_game(const TypedGame *game, LowerOptions options, Program *program, Arena *arena,
                Diagnostics *diagnostics, Error *error);

#endif
