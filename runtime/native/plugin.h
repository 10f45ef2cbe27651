/* What the LLVM plug-in offers. This header alone is for use outside it, and needs no LLVM. */
#ifndef ABG_NATIVE_PLUGIN_H
#define ABG_NATIVE_PLUGIN_H

#include "runtime/ir/machine.h"

/* The plug-in's file, the NativePlugin that it exports, and the NativeCode that an object file defines. */
#define NATIVE_PLUGIN_FILE "abg-llvm.so"
#define NATIVE_PLUGIN_SYMBOL "abg_native_plugin"
#define NATIVE_CODE_SYMBOL "abg_native_code"

/* Changes with the layout of what crosses the boundary, so that a stale plug-in is refused. */
#define NATIVE_PLUGIN_VERSION (sizeof(Program) << 20 | sizeof(Machine) << 10 | OPCODE_COUNT)

typedef enum {
    PROCESSOR_HOST,    /* uses every instruction that this processor has */
    PROCESSOR_PORTABLE /* runs on any processor of this architecture */
} Processor;

/* The program given to each must be verified. */
typedef struct {
    uint64_t version;

    /* Compiles into memory. Returns NULL with an error. The program must outlive the code.
     * The two random entries are compiled when one of them is first called, by whichever thread. */
    NativeCode *(*open)(const Program *program, Processor processor, Error *error);

    /* Releases code from open(). */
    void (*close)(const NativeCode *code);

    /* Appends a position-independent object file that defines NATIVE_CODE_SYMBOL. */
    bool (*write_object)(const Program *program, Processor processor, Text *object, Error *error);
} NativePlugin;

#endif
