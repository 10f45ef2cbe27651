/* Makes a program's native code an entry at a time, through the cache. One thread uses it at a time,
 * except that workshop_fetch() may run beside workshop_compile(). */
#ifndef ABG_ENGINE_WORKSHOP_H
#define ABG_ENGINE_WORKSHOP_H

#include "runtime/base/cache.h"
#include "runtime/engine/mapping.h"
#include "runtime/native/plugin.h"

/* It has a copy of the program, so that compiling may go on after the game is closed. */
typedef struct {
    ObjectRequest request;
    Text image;
    CacheKey key; /* of all that the code depends on, but the entry */
    struct {
        MappedCode mapping;
        const NativePlugin *linker; /* NULL unless the plug-in holds the mapping's code */
    } parts[HOT_ENTRY_COUNT];
} Workshop;

/* Returns a request for all of a program's hot entries, with the passes that the user has left on. */
ObjectRequest workshop_request(const Program *program, Processor processor);

/* Prepares a zeroed workshop, without loading LLVM. Fails if there is no plug-in. */
bool workshop_open(Workshop *workshop, const Program *program, Error *error);

/* Releases it and its code, whether or not it was opened. */
void workshop_close(Workshop *workshop);

/* Returns the entry's code from the cache, or NULL. The entry must have no code yet. */
const NativeCode *workshop_fetch(Workshop *workshop, Entry entry);

/* The same, but it compiles the entry and stores it in the cache. Returns NULL with an error. */
const NativeCode *workshop_compile(Workshop *workshop, Entry entry, Error *error);

#endif
