/* Decides when each entry is compiled: on its first use, or in the background once it proves hot. */
#ifndef ABG_ENGINE_JIT_H
#define ABG_ENGINE_JIT_H

#include "runtime/base/clock.h"
#include "runtime/ir/machine.h"

typedef struct Jit Jit;

/* Returns NULL with an error, as where there is no plug-in. One that `waits` makes its callers wait for
 * each entry, and loads the plug-in now unless the cache knows the program. */
Jit *jit_open(const Program *program, bool waits, Error *error);

/* Releases it. Returns false if a thread is still compiling, which then releases it instead. */
bool jit_close(Jit *jit);

/* Does as a Supplier's `find`, for any thread. */
const NativeCode *jit_find(Jit *jit, Entry entry, double seconds);

/* Returns whether it has given out any code. */
bool jit_has_code(Jit *jit);

/* Fails with the reason if an entry could not be compiled, and so stays on the interpreter. */
bool jit_check(Jit *jit, Error *error);

/* Returns a clock that stands while callers wait for an entry. */
const Clock *jit_clock(const Jit *jit);

#endif
