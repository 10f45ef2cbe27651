/* The plug-in's one exported symbol, and ORC's linker, for object files that the engine cannot map. */
#include "runtime/native/plugin.h"

#include <llvm-c/Core.h>
#include <llvm-c/LLJIT.h>
#include <stdlib.h>

#include "runtime/native/object.h"

typedef struct {
    NativeCode code;
    LLVMOrcLLJITRef linker;
} Part;

static bool link_object(Part *part, const Text *object, Error *error) {
    if (!object_prepare_llvm(error) || !object_succeeded(LLVMOrcCreateLLJIT(&part->linker, NULL), error))
        return false;
    /* The code calls memmove and the like. */
    LLVMOrcDefinitionGeneratorRef process = NULL;
    const char prefix = LLVMOrcLLJITGetGlobalPrefix(part->linker);
    if (!object_succeeded(LLVMOrcCreateDynamicLibrarySearchGeneratorForProcess(&process, prefix, NULL, NULL),
                          error))
        return false;
    LLVMOrcJITDylibRef library = LLVMOrcLLJITGetMainJITDylib(part->linker);
    LLVMOrcJITDylibAddGenerator(library, process);

    LLVMMemoryBufferRef buffer =
        LLVMCreateMemoryBufferWithMemoryRangeCopy(object->bytes, object->length, "game");
    LLVMOrcExecutorAddress address = 0;
    if (!object_succeeded(LLVMOrcLLJITAddObjectFile(part->linker, library, buffer), error) ||
        !object_succeeded(LLVMOrcLLJITLookup(part->linker, &address, NATIVE_CODE_SYMBOL), error))
        return false;
    part->code = *(const NativeCode *)(uintptr_t)address; /* NOLINT(performance-no-int-to-ptr): ORC's way */
    return true;
}

static void close_part(const NativeCode *code) {
    Part *part = (Part *)code;
    if (part->linker)
        LLVMConsumeError(LLVMOrcDisposeLLJIT(part->linker));
    free(part);
}

static const NativeCode *open_part(const Text *object, Error *error) {
    Part *part = calloc(1, sizeof *part);
    if (!part) {
        error_out_of_memory(error);
        return NULL;
    }
    if (link_object(part, object, error))
        return &part->code;
    close_part(&part->code);
    return NULL;
}

__attribute__((visibility("default")))
const NativePlugin abg_native_plugin = {NATIVE_PLUGIN_VERSION, object_write, open_part, close_part};
