/* The plug-in's one exported symbol, and the JIT: ORC links the object file into this process. */
#include "runtime/native/plugin.h"

#include <llvm-c/Core.h>
#include <llvm-c/LLJIT.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "runtime/native/object.h"

typedef struct {
    NativeCode code;
    LLVMOrcLLJITRef linker;
} Part;

/* The random entries take as long to compile as the rest, and most jobs never call them. */
typedef struct {
    Part rules, playouts;
    ObjectRequest request;
    pthread_mutex_t lock; /* held while the playouts are compiled */
    atomic_bool has_playouts;
} Jit;

static bool link_object(Part *part, const Text *object, Error *error) {
    if (!object_succeeded(LLVMOrcCreateLLJIT(&part->linker, NULL), error))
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

static void close_part(Part *part) {
    if (part->linker)
        LLVMConsumeError(LLVMOrcDisposeLLJIT(part->linker));
    part->linker = NULL;
}

static bool open_part(Part *part, ObjectRequest request, Entry first, Entry last, Error *error) {
    request.first = first;
    request.last = last;
    Text object = {0};
    const bool is_ready = object_write(&request, &object, error) && link_object(part, &object, error);
    text_free(&object);
    if (!is_ready)
        close_part(part);
    return is_ready;
}

static bool open_playouts(Jit *jit) {
    Error error = {0};
    pthread_mutex_lock(&jit->lock);
    if (!jit->has_playouts)
        jit->has_playouts = open_part(&jit->playouts, jit->request, ENTRY_RANDOM_MOVE, ENTRY_PLAYOUT, &error);
    pthread_mutex_unlock(&jit->lock);
    return jit->has_playouts;
}

static int64_t run_random_entry(void *context, int64_t entry, Machine *machine, State *state, void *scratch,
                                int64_t a, int64_t b) {
    Jit *jit = context;
    if (jit->has_playouts || open_playouts(jit))
        return jit->playouts.code.entries[entry](machine, state, scratch, a, b);
    /* This code has been translated and verified once already, so it is memory that was lacking. */
    if (machine->fault == FAULT_NONE)
        machine->fault = FAULT_MEMORY;
    return entry == ENTRY_RANDOM_MOVE ? NO_MOVE : VERDICT_ONGOING;
}

static void close_jit(const NativeCode *code) {
    Jit *jit = (Jit *)code;
    close_part(&jit->playouts);
    close_part(&jit->rules);
    pthread_mutex_destroy(&jit->lock);
    free(jit);
}

static NativeCode *open_jit(const Program *program, Processor processor, Error *error) {
    Jit *jit = calloc(1, sizeof *jit);
    if (!jit || pthread_mutex_init(&jit->lock, NULL) != 0) {
        free(jit);
        error_out_of_memory(error);
        return NULL;
    }
    jit->request = (ObjectRequest){program, processor, .absent = run_random_entry, .context = jit};
    if (open_part(&jit->rules, jit->request, ENTRY_MOVES, ENTRY_PERFT, error))
        return &jit->rules.code;
    close_jit(&jit->rules.code);
    return NULL;
}

static bool write_object(const Program *program, Processor processor, Text *object, Error *error) {
    return object_write(&(ObjectRequest){program, processor, .last = HOT_ENTRY_COUNT - 1}, object, error);
}

__attribute__((visibility("default")))
const NativePlugin abg_native_plugin = {NATIVE_PLUGIN_VERSION, open_jit, close_jit, write_object};
