/* Packs directions into vectors: where a union has terms of one form, four are computed at once. */
#ifndef ABG_NATIVE_LANES_H
#define ABG_NATIVE_LANES_H

#include "runtime/native/emit.h"

/* Rewrites the module's functions, whose variables must be in registers by now, and leaves dead code
 * behind. It pays only where each lane can shift by its own distance. `arena` must have `on_failure`. */
void lanes_pack(const Emitter *emitter, Arena *arena);

#endif
