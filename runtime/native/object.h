/* A program's hot entries as an object file, which the JIT loads and `abg build` links. */
#ifndef ABG_NATIVE_OBJECT_H
#define ABG_NATIVE_OBJECT_H

#include <llvm-c/Error.h>

#include "runtime/native/plugin.h"

/* Runs an entry that an object file leaves out. The rest of the parameters are a NativeEntry's. */
typedef int64_t AbsentEntry(void *context, int64_t entry, Machine *machine, State *state, void *scratch,
                            int64_t a, int64_t b);

typedef struct {
    const Program *program;
    Processor processor;
    Entry first, last; /* the entries to compile; the scratch size covers all the hot ones */

    /* What the others call. These addresses go into the code, which then suits this process alone. */
    AbsentEntry *absent;
    void *context;
} ObjectRequest;

/* Appends a position-independent object file that defines NATIVE_CODE_SYMBOL. */
bool object_write(const ObjectRequest *request, Text *object, Error *error);

/* Returns true if `failure` is NULL. Otherwise releases it, and puts its message in `error`. */
bool object_succeeded(LLVMErrorRef failure, Error *error);

#endif
