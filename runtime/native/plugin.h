/* What the LLVM plug-in offers. This header alone is for use outside it, and needs no LLVM. */
#ifndef ABG_NATIVE_PLUGIN_H
#define ABG_NATIVE_PLUGIN_H

#include "runtime/ir/machine.h"

/* The plug-in's file, the NativePlugin that it exports, and the NativeCode that an object file defines. */
#define NATIVE_PLUGIN_FILE "abg-llvm.so"
#define NATIVE_PLUGIN_SYMBOL "abg_native_plugin"
#define NATIVE_CODE_SYMBOL "abg_native_code"

/* Changes with the layout of what crosses the boundary, so that a stale plug-in is refused. */
#define NATIVE_PLUGIN_VERSION                                                                                \
    (sizeof(ObjectRequest) << 40 | sizeof(NativeCode) << 30 | sizeof(Program) << 20 |                        \
     sizeof(Machine) << 10 | OPCODE_COUNT)

/* Each level has the instructions of those before it. Other architectures have only the first. */
typedef enum { LEVEL_PORTABLE, LEVEL_X86_64_V2, LEVEL_X86_64_V3, LEVEL_X86_64_V4 } Level;

typedef struct {
    Level level;
    bool has_fast_deposit; /* PDEP and PEXT take a few cycles, where some processors take hundreds */
} Processor;

typedef struct {
    const Program *program; /* verified */
    Processor processor;
    uint32_t entries;   /* a bit for each hot entry to compile; the others are NULL in the code */
    bool packs_lanes;   /* like computations on words may share a vector */
    const char *symbol; /* to define in place of NATIVE_CODE_SYMBOL; or NULL */
} ObjectRequest;

enum { ALL_HOT_ENTRIES = (1 << HOT_ENTRY_COUNT) - 1 };

typedef struct {
    uint64_t version;

    /* Appends a position-independent object file that defines NATIVE_CODE_SYMBOL. */
    bool (*write_object)(const ObjectRequest *request, Text *object, Error *error);

    /* Links such a file into this process and returns its code, or NULL with an error. */
    const NativeCode *(*link)(const Text *object, Error *error);

    /* Releases code from link(). */
    void (*unlink)(const NativeCode *code);
} NativePlugin;

#endif
