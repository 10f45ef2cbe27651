#include "runtime/native/object.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/Target.h>
#include <llvm-c/TargetMachine.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/Config/llvm-config.h>
#include <setjmp.h>

#include "runtime/native/lanes.h"
#include "runtime/native/translate.h"

/* From version 18 this pass, unless told otherwise, ends the process if a second run would find more. */
#if LLVM_VERSION_MAJOR >= 18
#define COMBINE "instcombine<no-verify-fixpoint>"
#else
#define COMBINE "instcombine"
#endif

/* The code arrives inlined and folded, so the rest of LLVM's O2 would only double the time taken.
 * Hoisting from loops is left to the code generator, which knows how few registers there are. */
static const char FIRST_PASSES[] = "globaldce,function(sroa,early-cse<memssa>,simplifycfg)";
static const char LAST_PASSES[] = "function(" COMBINE ",reassociate,jump-threading,correlated-propagation,"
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

bool object_prepare_llvm(Error *error) {
    return (!LLVMInitializeNativeTarget() && !LLVMInitializeNativeAsmPrinter()) ||
           fail(LLVMCreateMessage("it has no code generator for this processor"), error);
}

static LLVMTargetMachineRef open_target(Processor processor, Error *error) {
    static const char *const names[] = {"", "x86-64-v2", "x86-64-v3", "x86-64-v4"};
    if (!object_prepare_llvm(error))
        return NULL;
    char *triple = LLVMGetDefaultTargetTriple();
    char *message = NULL;
    LLVMTargetRef target = NULL;
    LLVMTargetMachineRef machine = NULL;
    if (LLVMGetTargetFromTriple(triple, &target, &message))
        fail(message, error);
    else
        machine = LLVMCreateTargetMachine(target, triple, names[processor.level], "", LLVMCodeGenLevelDefault,
                                          LLVMRelocPIC, LLVMCodeModelDefault);
    LLVMDisposeMessage(triple);
    return machine;
}

static Emitter open_emitter(const ObjectRequest *request, LLVMTargetMachineRef machine) {
    LLVMContextRef context = LLVMContextCreate();
    LLVMContextSetDiscardValueNames(context, true);
    const Emitter emitter = {.context = context,
                             .module = LLVMModuleCreateWithNameInContext("game", context),
                             .builder = LLVMCreateBuilderInContext(context),
                             .word = LLVMInt64TypeInContext(context),
                             .pointer = LLVMPointerType(LLVMInt8TypeInContext(context), 0),
                             .words = request->program->board.words,
                             .has_fast_deposit = request->processor.has_fast_deposit,
                             .has_lane_shifts = request->processor.level >= LEVEL_X86_64_V3};
    char *triple = LLVMGetTargetMachineTriple(machine);
    LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(machine);
    LLVMSetTarget(emitter.module, triple);
    LLVMSetModuleDataLayout(emitter.module, layout);
    LLVMDisposeTargetData(layout);
    LLVMDisposeMessage(triple);
    return emitter;
}

static void define_code(const Emitter *emitter, const ObjectRequest *request, Arena *arena) {
    enum { SCRATCH_SIZE = HOT_ENTRY_COUNT, LEVEL, MEMBER_COUNT };
    Value members[MEMBER_COUNT];
    for (Entry entry = 0; entry < HOT_ENTRY_COUNT; entry++)
        members[entry] = LLVMConstNull(emitter->pointer);
    members[SCRATCH_SIZE] =
        emit_number(emitter, (int64_t)translate_entries(emitter, request, members, arena));
    members[LEVEL] = emit_number(emitter, request->processor.level);
    Value code = LLVMConstStructInContext(emitter->context, members, MEMBER_COUNT, false);
    Value global = LLVMAddGlobal(emitter->module, LLVMTypeOf(code),
                                 request->symbol ? request->symbol : NATIVE_CODE_SYMBOL);
    LLVMSetInitializer(global, code);
    LLVMSetGlobalConstant(global, true);
}

static void escape(void *context) {
    longjmp(*(jmp_buf *)context, 1);
}

static bool verify(LLVMModuleRef module, Error *error) {
    char *message = NULL;
    if (LLVMVerifyModule(module, LLVMReturnStatusAction, &message))
        return fail(message, error);
    LLVMDisposeMessage(message);
    return true;
}

static bool run_passes(LLVMModuleRef module, const char *passes, LLVMTargetMachineRef machine, Error *error) {
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef failure = LLVMRunPasses(module, passes, machine, options);
    LLVMDisposePassBuilderOptions(options);
    return object_succeeded(failure, error);
}

/* Lanes are packed before LLVM has rewritten each direction in a way of its own. */
static bool fill_module(const Emitter *emitter, const ObjectRequest *request, LLVMTargetMachineRef machine,
                        Arena *arena, Error *error) {
    define_code(emitter, request, arena);
    if (!verify(emitter->module, error) || !run_passes(emitter->module, FIRST_PASSES, machine, error))
        return false;
    if (request->packs_lanes && emitter->has_lane_shifts)
        lanes_pack(emitter, arena);
    return run_passes(emitter->module, LAST_PASSES, machine, error);
}

/* The arena is the caller's, since a local variable would be undefined after the jump. */
static bool translate(const Emitter *emitter, const ObjectRequest *request, LLVMTargetMachineRef machine,
                      Arena *arena, Error *error) {
    jmp_buf out_of_memory;
    if (setjmp(out_of_memory))
        return error_out_of_memory(error);
    *arena = (Arena){.on_failure = escape, .context = &out_of_memory};
    const bool is_filled = fill_module(emitter, request, machine, arena, error);
    arena->context = NULL;
    return is_filled;
}

/* Keeps the first warning or error, which LLVM would otherwise print. */
static void keep_complaint(LLVMDiagnosticInfoRef diagnostic, void *context) {
    char **complaint = (char **)context;
    const LLVMDiagnosticSeverity severity = LLVMGetDiagInfoSeverity(diagnostic);
    if (!*complaint && (severity == LLVMDSError || severity == LLVMDSWarning))
        *complaint = LLVMGetDiagInfoDescription(diagnostic);
}

static bool generate(LLVMModuleRef module, LLVMTargetMachineRef machine, Text *object, Error *error) {
    char *message = NULL;
    LLVMMemoryBufferRef buffer = NULL;
    char *complaint = NULL;
    LLVMContextSetDiagnosticHandler(LLVMGetModuleContext(module), keep_complaint, (void *)&complaint);
    const bool has_failed =
        LLVMTargetMachineEmitToMemoryBuffer(machine, module, LLVMObjectFile, &message, &buffer);
    LLVMContextSetDiagnosticHandler(LLVMGetModuleContext(module), NULL, NULL);
    if (has_failed) {
        LLVMDisposeMessage(complaint);
        return fail(message, error);
    }
    if (!complaint)
        text_add_bytes(object, LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer));
    LLVMDisposeMemoryBuffer(buffer);
    if (complaint)
        return fail(complaint, error);
    return !object->failed || error_out_of_memory(error);
}

bool object_write(const ObjectRequest *request, Text *object, Error *error) {
    LLVMTargetMachineRef machine = open_target(request->processor, error);
    if (!machine)
        return false;
    const Emitter emitter = open_emitter(request, machine);
    Arena arena = {0};
    const bool is_written = translate(&emitter, request, machine, &arena, error) &&
                            generate(emitter.module, machine, object, error);
    arena_free(&arena);
    LLVMDisposeBuilder(emitter.builder);
    LLVMDisposeModule(emitter.module);
    LLVMContextDispose(emitter.context);
    LLVMDisposeTargetMachine(machine);
    return is_written;
}
