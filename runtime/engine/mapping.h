/* Puts an object file from the plug-in into memory without LLVM, which takes long to load. */
#ifndef ABG_ENGINE_MAPPING_H
#define ABG_ENGINE_MAPPING_H

#include "runtime/ir/machine.h"

/* Zero is no mapping. */
typedef struct {
    const NativeCode *code;
    void *memory;
    size_t size;
} MappedCode;

/* Maps a sound object file, which is only read during the call. It knows x86-64 ELF, and the few
 * functions of the C library that the code calls. For anything else it returns no mapping. */
MappedCode mapping_open(const Text *object);

/* Releases the memory, if there is any. */
void mapping_close(const MappedCode *mapping);

#endif
