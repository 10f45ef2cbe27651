/* From a program's functions to LLVM's: blocks, calls, inlining and the entries. */
#ifndef ABG_NATIVE_TRANSLATE_H
#define ABG_NATIVE_TRANSLATE_H

#include "runtime/native/emit.h"
#include "runtime/native/plugin.h"

/* Adds to the module the entries that are requested, as NativeEntry functions private to it, and
 * puts them in `functions`, which is indexed by entry. Returns the bytes of scratch that they need.
 * `arena` must have `on_failure`. */
uint64_t translate_entries(const Emitter *emitter, const ObjectRequest *request, Value *functions,
                           Arena *arena);

#endif
