/* Proves symmetries from a game's rules. docs/symmetry.md tells how. */
#ifndef ABG_SYMMETRY_PROVE_H
#define ABG_SYMMETRY_PROVE_H

#include "compiler/check/typed.h"

/* Lists in `program`, which `game` was lowered to, the symmetries that can be proved with bounded work. */
void prove_symmetries(const TypedGame *game, Program *program);

#endif
