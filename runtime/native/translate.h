/* From a program's functions to LLVM's: blocks, calls, inlining and the entries. */
#ifndef ABG_NATIVE_TRANSLATE_H
#define ABG_NATIVE_TRANSLATE_H

#include "runtime/native/emit.h"

/* Adds to the module the entries from `first` to `last`, as NativeEntry functions private to it, and
 * puts them in `functions`, which is indexed by entry. Returns the bytes of scratch that they need.
 * `arena` must have `on_failure`. */
uint64_t translate_entries(const Emitter *emitter, const Program *program, Entry first, Entry last,
                           Value *functions, Arena *arena);

#endif
