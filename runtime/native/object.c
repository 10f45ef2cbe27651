#include "runtime/native/object.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/Target.h>
#include <llvm-c/TargetMachine.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/Config/llvm-config.h>
#include <setjmp.h>

#include "runtime/native/translate.h"

/* From version 18 this pass, unless told otherwise, ends the process if a second run would find more. */
#if LLVM_VERSION_MAJOR >= 18
#define COMBINE "instcombine<no-verify-fixpoint>"
#else
#define COMBINE "instcombine"
#endif

/* The code arrives inlined and folded, so the rest of LLVM's O2 would only double the time taken. */
static const char PASSES[] = "globaldce,function(sroa,early-cse<memssa>,simplifycfg," COMBINE
                             ",reassociate,loop-mssa(licm),jump-threading,correlated-propagation,"
                             "early-cse<memssa>,adce,simplifycfg," COMBINE ")";

/* Puts LLVM's message in `error`, and releases it. Returns false. */
static bool fail(char *message, Error *error) {
    error_set(error, ERROR_SYSTEM, "LLVM cannot compile this game: %s", message);
    LLVMDisposeMessage(message);
    return false;
}

bool object_succeeded(LLVMErrorRef failure, Error *error) {
    if (!failure)
        return true;
    char *message = LLVMGetErrorMessage(failure);
    fail(LLVMCreateMessage(message), error);
    LLVMDisposeErrorMessage(message);
    return false;
}

static LLVMTargetMachineRef open_target(Processor processor, Error *error) {
    if (LLVMInitializeNativeTarget() || LLVMInitializeNativeAsmPrinter()) {
        fail(LLVMCreateMessage("it has no code generator for this processor"), error);
        return NULL;
    }
    char *triple = LLVMGetDefaultTargetTriple();
    char *name = processor == PROCESSOR_HOST ? LLVMGetHostCPUName() : LLVMCreateMessage("");
    char *features = processor == PROCESSOR_HOST ? LLVMGetHostCPUFeatures() : LLVMCreateMessage("");
    char *message = NULL;
    LLVMTargetRef target = NULL;
    LLVMTargetMachineRef machine = NULL;
    if (LLVMGetTargetFromTriple(triple, &target, &message))
        fail(message, error);
    else
        machine = LLVMCreateTargetMachine(target, triple, name, features, LLVMCodeGenLevelDefault,
                                          LLVMRelocPIC, LLVMCodeModelDefault);
    LLVMDisposeMessage(features);
    LLVMDisposeMessage(name);
    LLVMDisposeMessage(triple);
    return machine;
}

/* AMD's processors before Zen 3 have PDEP, but take up to hundreds of cycles over it. */
static bool has_fast_deposit(LLVMTargetMachineRef machine) {
    char *name = LLVMGetTargetMachineCPU(machine);
    char *features = LLVMGetTargetMachineFeatureString(machine);
    const bool is_slow =
        strcmp(name, "bdver4") == 0 || strcmp(name, "znver1") == 0 || strcmp(name, "znver2") == 0;
    const bool is_fast = sizeof(void *) == sizeof(Word) && strstr(features, "+bmi2") && !is_slow;
    LLVMDisposeMessage(features);
    LLVMDisposeMessage(name);
    return is_fast;
}

static Emitter open_emitter(const Program *program, LLVMTargetMachineRef machine) {
    LLVMContextRef context = LLVMContextCreate();
    LLVMContextSetDiscardValueNames(context, true);
    const Emitter emitter = {.context = context,
                             .module = LLVMModuleCreateWithNameInContext("game", context),
                             .builder = LLVMCreateBuilderInContext(context),
                             .word = LLVMInt64TypeInContext(context),
                             .pointer = LLVMPointerType(LLVMInt8TypeInContext(context), 0),
                             .words = program->board.words,
                             .has_fast_deposit = has_fast_deposit(machine)};
    char *triple = LLVMGetTargetMachineTriple(machine);
    LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(machine);
    LLVMSetTarget(emitter.module, triple);
    LLVMSetModuleDataLayout(emitter.module, layout);
    LLVMDisposeTargetData(layout);
    LLVMDisposeMessage(triple);
    return emitter;
}

static Value address_constant(const Emitter *emitter, uintptr_t address, LLVMTypeRef type) {
    return LLVMConstIntToPtr(emit_number(emitter, (int64_t)address), type);
}

/* Returns an entry that hands its arguments on to the request's `absent`. */
static Value define_stand_in(const Emitter *emitter, const ObjectRequest *request, Entry entry) {
    enum { ADDED = 2, TOTAL = 7 };
    LLVMTypeRef pointer = emitter->pointer;
    LLVMTypeRef parameters[TOTAL] = {pointer, emitter->word, pointer,      pointer,
                                     pointer, emitter->word, emitter->word};
    LLVMTypeRef type = LLVMFunctionType(emitter->word, parameters, TOTAL, false);
    Value function = emit_function(emitter, "stand_in", parameters + ADDED, TOTAL - ADDED);
    Value arguments[TOTAL] = {address_constant(emitter, (uintptr_t)request->context, pointer),
                              emit_number(emitter, entry)};
    LLVMGetParams(function, arguments + ADDED);
    Value absent = address_constant(emitter, (uintptr_t)request->absent, LLVMPointerType(type, 0));
    emit_begin(emitter, function);
    LLVMBuildRet(emitter->builder, LLVMBuildCall2(emitter->builder, type, absent, arguments, TOTAL, ""));
    return function;
}

/* The random entries are planned apart, so that the others do not use up their budget for inlining. */
static void define_code(const Emitter *emitter, const ObjectRequest *request, Arena *arena) {
    const Program *program = request->program;
    Value members[HOT_ENTRY_COUNT + 1];
    const uint64_t for_rules = translate_entries(emitter, program, ENTRY_MOVES, ENTRY_PERFT, members, arena);
    const uint64_t for_playouts =
        translate_entries(emitter, program, ENTRY_RANDOM_MOVE, ENTRY_PLAYOUT, members, arena);
    for (Entry entry = 0; entry < HOT_ENTRY_COUNT; entry++)
        if (entry < request->first || entry > request->last)
            members[entry] = define_stand_in(emitter, request, entry);
    members[HOT_ENTRY_COUNT] =
        emit_number(emitter, (int64_t)(for_rules > for_playouts ? for_rules : for_playouts));
    Value code = LLVMConstStructInContext(emitter->context, members, HOT_ENTRY_COUNT + 1, false);
    Value global = LLVMAddGlobal(emitter->module, LLVMTypeOf(code), NATIVE_CODE_SYMBOL);
    LLVMSetInitializer(global, code);
    LLVMSetGlobalConstant(global, true);
}

static void escape(void *context) {
    longjmp(*(jmp_buf *)context, 1);
}

/* The arena is the caller's, since a local variable would be undefined after the jump. */
static bool translate(const Emitter *emitter, const ObjectRequest *request, Arena *arena, Error *error) {
    jmp_buf out_of_memory;
    if (setjmp(out_of_memory))
        return error_out_of_memory(error);
    *arena = (Arena){.on_failure = escape, .context = &out_of_memory};
    define_code(emitter, request, arena);
    arena->context = NULL;
    char *message = NULL;
    if (LLVMVerifyModule(emitter->module, LLVMReturnStatusAction, &message))
        return fail(message, error);
    LLVMDisposeMessage(message);
    return true;
}

static bool optimise(LLVMModuleRef module, LLVMTargetMachineRef machine, Error *error) {
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef failure = LLVMRunPasses(module, PASSES, machine, options);
    LLVMDisposePassBuilderOptions(options);
    return object_succeeded(failure, error);
}

static bool generate(LLVMModuleRef module, LLVMTargetMachineRef machine, Text *object, Error *error) {
    char *message = NULL;
    LLVMMemoryBufferRef buffer = NULL;
    if (LLVMTargetMachineEmitToMemoryBuffer(machine, module, LLVMObjectFile, &message, &buffer))
        return fail(message, error);
    text_add_bytes(object, LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer));
    LLVMDisposeMemoryBuffer(buffer);
    return !object->failed || error_out_of_memory(error);
}

bool object_write(const ObjectRequest *request, Text *object, Error *error) {
    LLVMTargetMachineRef machine = open_target(request->processor, error);
    if (!machine)
        return false;
    const Emitter emitter = open_emitter(request->program, machine);
    Arena arena = {0};
    const bool is_written = translate(&emitter, request, &arena, error) &&
                            optimise(emitter.module, machine, error) &&
                            generate(emitter.module, machine, object, error);
    arena_free(&arena);
    LLVMDisposeBuilder(emitter.builder);
    LLVMDisposeModule(emitter.module);
    LLVMContextDispose(emitter.context);
    LLVMDisposeTargetMachine(machine);
    return is_written;
}
