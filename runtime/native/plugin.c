/* The plug-in's one exported symbol, and the JIT: ORC links the object file into this process. */
#include "runtime/native/plugin.h"

#include <llvm-c/Core.h>
#include <llvm-c/LLJIT.h>
#include <stdlib.h>

#include "runtime/native/object.h"

typedef struct {
    NativeCode code;
    LLVMOrcLLJITRef linker;
} Jit;

static bool link_object(Jit *jit, const Text *object, Error *error) {
    if (!object_succeeded(LLVMOrcCreateLLJIT(&jit->linker, NULL), error))
        return false;
    /* The code calls memmove and the like. */
    LLVMOrcDefinitionGeneratorRef process = NULL;
    const char prefix = LLVMOrcLLJITGetGlobalPrefix(jit->linker);
    if (!object_succeeded(LLVMOrcCreateDynamicLibrarySearchGeneratorForProcess(&process, prefix, NULL, NULL),
                          error))
        return false;
    LLVMOrcJITDylibRef library = LLVMOrcLLJITGetMainJITDylib(jit->linker);
    LLVMOrcJITDylibAddGenerator(library, process);

    LLVMMemoryBufferRef buffer =
        LLVMCreateMemoryBufferWithMemoryRangeCopy(object->bytes, object->length, "game");
    LLVMOrcExecutorAddress address = 0;
    if (!object_succeeded(LLVMOrcLLJITAddObjectFile(jit->linker, library, buffer), error) ||
        !object_succeeded(LLVMOrcLLJITLookup(jit->linker, &address, NATIVE_CODE_SYMBOL), error))
        return false;
    jit->code = *(const NativeCode *)(uintptr_t)address; /* NOLINT(performance-no-int-to-ptr): ORC's way */
    return true;
}

static void close_jit(const NativeCode *code) {
    Jit *jit = (Jit *)code;
    if (jit->linker)
        LLVMConsumeError(LLVMOrcDisposeLLJIT(jit->linker));
    free(jit);
}

static NativeCode *open_jit(const Program *program, Processor processor, Error *error) {
    Jit *jit = calloc(1, sizeof *jit);
    if (!jit) {
        error_out_of_memory(error);
        return NULL;
    }
    Text object = {0};
    const bool is_ready =
        object_write(program, processor, &object, error) && link_object(jit, &object, error);
    text_free(&object);
    if (is_ready)
        return &jit->code;
    close_jit(&jit->code);
    return NULL;
}

__attribute__((visibility("default")))
const NativePlugin abg_native_plugin = {NATIVE_PLUGIN_VERSION, open_jit, close_jit, object_write};
