#include "runtime/native/emit.h"

Value emit_number(const Emitter *emitter, int64_t number) {
    return LLVMConstInt(emitter->word, (uint64_t)number, true);
}

Value emit_binary(const Emitter *emitter, LLVMOpcode opcode, Value left, Value right) {
    return LLVMBuildBinOp(emitter->builder, opcode, left, right, "");
}

Value emit_with(const Emitter *emitter, LLVMOpcode opcode, Value left, int64_t number) {
    return emit_binary(emitter, opcode, left, LLVMConstInt(LLVMTypeOf(left), (uint64_t)number, true));
}

Value emit_compare(const Emitter *emitter, LLVMIntPredicate predicate, Value left, Value right) {
    return LLVMBuildICmp(emitter->builder, predicate, left, right, "");
}

Value emit_compare_with(const Emitter *emitter, LLVMIntPredicate predicate, Value left, int64_t number) {
    return emit_compare(emitter, predicate, left, emit_number(emitter, number));
}

Value emit_is_set(const Emitter *emitter, Value value) {
    return LLVMBuildIsNotNull(emitter->builder, value, "");
}

Value emit_widen(const Emitter *emitter, Value truth) {
    return LLVMBuildZExt(emitter->builder, truth, emitter->word, "");
}

Value emit_select(const Emitter *emitter, Value truth, Value if_true, Value if_false) {
    return LLVMBuildSelect(emitter->builder, truth, if_true, if_false, "");
}

Value emit_bounded(const Emitter *emitter, Value index, uint64_t length, int64_t fallback) {
    Value is_within = emit_compare_with(emitter, LLVMIntULT, index, (int64_t)length);
    return emit_select(emitter, is_within, index, emit_number(emitter, fallback));
}

Value emit_call(const Emitter *emitter, Value function, Value *arguments, unsigned count) {
    return LLVMBuildCall2(emitter->builder, LLVMGlobalGetValueType(function), function, arguments, count, "");
}

Value emit_intrinsic(const Emitter *emitter, const char *name, LLVMTypeRef overload, Value *arguments,
                     unsigned count) {
    const unsigned identifier = LLVMLookupIntrinsicID(name, strlen(name));
    Value function = LLVMGetIntrinsicDeclaration(emitter->module, identifier, &overload, overload ? 1 : 0);
    return emit_call(emitter, function, arguments, count);
}

static Value pointer_to(const Emitter *emitter, LLVMTypeRef type, Value address) {
    return LLVMBuildBitCast(emitter->builder, address, LLVMPointerType(type, 0), "");
}

static Value advance(const Emitter *emitter, Value address, Value bytes) {
    LLVMTypeRef byte = LLVMInt8TypeInContext(emitter->context);
    return LLVMBuildInBoundsGEP2(emitter->builder, byte, pointer_to(emitter, byte, address), &bytes, 1, "");
}

Value emit_offset(const Emitter *emitter, Value address, uint64_t bytes) {
    return advance(emitter, address, emit_number(emitter, (int64_t)bytes));
}

Value emit_element(const Emitter *emitter, Value address, Value index, uint64_t size) {
    return advance(emitter, address, emit_with(emitter, LLVMMul, index, (int64_t)size));
}

static Value align(Value access, LLVMTypeRef type) {
    const bool is_small =
        LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) < WORD_BITS;
    if (!is_small && LLVMGetTypeKind(type) != LLVMPointerTypeKind)
        LLVMSetAlignment(access, sizeof(Word));
    return access;
}

Value emit_load(const Emitter *emitter, LLVMTypeRef type, Value address) {
    return align(LLVMBuildLoad2(emitter->builder, type, pointer_to(emitter, type, address), ""), type);
}

void emit_store(const Emitter *emitter, Value address, Value value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    align(LLVMBuildStore(emitter->builder, value, pointer_to(emitter, type, address)), type);
}

void emit_copy(const Emitter *emitter, Value target, Value source, uint64_t bytes) {
    LLVMBuildMemMove(emitter->builder, target, 1, source, 1, emit_number(emitter, (int64_t)bytes));
}

void emit_clear(const Emitter *emitter, Value target, uint64_t bytes) {
    Value zero = LLVMConstNull(LLVMInt8TypeInContext(emitter->context));
    LLVMBuildMemSet(emitter->builder, target, zero, emit_number(emitter, (int64_t)bytes), 1);
}

static Value present_function(const Emitter *emitter) {
    return LLVMGetBasicBlockParent(LLVMGetInsertBlock(emitter->builder));
}

Value emit_variable(const Emitter *emitter, LLVMTypeRef type) {
    Label present = LLVMGetInsertBlock(emitter->builder);
    Label frame = LLVMGetEntryBasicBlock(present_function(emitter));
    LLVMPositionBuilderBefore(emitter->builder, LLVMGetBasicBlockTerminator(frame));
    Value variable = LLVMBuildAlloca(emitter->builder, type, "");
    LLVMPositionBuilderAtEnd(emitter->builder, present);
    if (LLVMGetAlignment(variable) < sizeof(Word))
        LLVMSetAlignment(variable, sizeof(Word));
    return variable;
}

Value emit_variable_with(const Emitter *emitter, Value initial) {
    Value variable = emit_variable(emitter, LLVMTypeOf(initial));
    emit_store(emitter, variable, initial);
    return variable;
}

Value emit_constant_bytes(const Emitter *emitter, const char *name, const void *bytes, size_t size) {
    Value contents = LLVMConstStringInContext(emitter->context, bytes, (unsigned)size, true);
    Value global = LLVMAddGlobal(emitter->module, LLVMTypeOf(contents), name);
    LLVMSetInitializer(global, contents);
    LLVMSetGlobalConstant(global, true);
    LLVMSetLinkage(global, LLVMPrivateLinkage);
    LLVMSetAlignment(global, 4 * sizeof(Word));
    return LLVMConstBitCast(global, emitter->pointer);
}

Value emit_constant_words(const Emitter *emitter, const Word *words, size_t count, size_t padding,
                          Arena *arena) {
    Word *padded = ARENA_ARRAY(arena, Word, count + padding);
    if (count)
        memcpy(padded, words, count * sizeof(Word));
    return emit_constant_bytes(emitter, "constant", padded, (count + padding) * sizeof(Word));
}

static void add_attribute(const Emitter *emitter, Value function, LLVMAttributeIndex index, const char *name,
                          uint64_t value) {
    const unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    LLVMAddAttributeAtIndex(function, index, LLVMCreateEnumAttribute(emitter->context, kind, value));
}

void emit_attribute(const Emitter *emitter, Value function, LLVMAttributeIndex index, const char *name) {
    add_attribute(emitter, function, index, name, 0);
}

void emit_readable(const Emitter *emitter, Value function, LLVMAttributeIndex index, uint64_t bytes) {
    add_attribute(emitter, function, index, "dereferenceable", bytes);
    add_attribute(emitter, function, index, "align", sizeof(Word));
}

Value emit_function(const Emitter *emitter, const char *name, LLVMTypeRef *parameters, unsigned count) {
    Value function =
        LLVMAddFunction(emitter->module, name, LLVMFunctionType(emitter->word, parameters, count, false));
    LLVMSetLinkage(function, LLVMInternalLinkage);
    emit_attribute(emitter, function, LLVMAttributeFunctionIndex, "nounwind");
    emit_attribute(emitter, function, LLVMAttributeFunctionIndex, "noinline");
    return function;
}

void emit_begin(const Emitter *emitter, Value function) {
    /* The first block holds the variables and nothing else. */
    LLVMPositionBuilderAtEnd(emitter->builder, LLVMAppendBasicBlockInContext(emitter->context, function, ""));
    Label body = emit_label(emitter);
    emit_jump(emitter, body, body);
}

Label emit_label(const Emitter *emitter) {
    return LLVMAppendBasicBlockInContext(emitter->context, present_function(emitter), "");
}

void emit_jump(const Emitter *emitter, Label target, Label next) {
    LLVMBuildBr(emitter->builder, target);
    LLVMPositionBuilderAtEnd(emitter->builder, next);
}

void emit_jump_if(const Emitter *emitter, Value truth, Label target) {
    Label next = emit_label(emitter);
    LLVMBuildCondBr(emitter->builder, truth, target, next);
    LLVMPositionBuilderAtEnd(emitter->builder, next);
}

void emit_rarely_jump_if(const Emitter *emitter, Value truth, Label target) {
    static const char KIND[] = "prof";
    static const char WEIGHTS[] = "branch_weights";
    enum { ODDS = 2000 };
    Label present = LLVMGetInsertBlock(emitter->builder);
    emit_jump_if(emitter, truth, target);
    LLVMTypeRef weight = LLVMInt32TypeInContext(emitter->context);
    Value parts[] = {LLVMMDStringInContext(emitter->context, WEIGHTS, sizeof WEIGHTS - 1),
                     LLVMConstInt(weight, 1, false), LLVMConstInt(weight, ODDS, false)};
    LLVMSetMetadata(LLVMGetBasicBlockTerminator(present),
                    LLVMGetMDKindIDInContext(emitter->context, KIND, sizeof KIND - 1),
                    LLVMMDNodeInContext(emitter->context, parts, 3));
}

Label emit_if(const Emitter *emitter, Value truth) {
    Label body = emit_label(emitter);
    Label end = emit_label(emitter);
    LLVMBuildCondBr(emitter->builder, truth, body, end);
    LLVMPositionBuilderAtEnd(emitter->builder, body);
    return end;
}

Label emit_rarely_if(const Emitter *emitter, Value truth) {
    Label body = emit_label(emitter);
    emit_rarely_jump_if(emitter, truth, body);
    Label end = emit_label(emitter);
    emit_jump(emitter, end, body);
    return end;
}

void emit_end_if(const Emitter *emitter, Label end) {
    emit_jump(emitter, end, end);
}

CountedLoop emit_loop(const Emitter *emitter, Value first, Value last) {
    CountedLoop loop = {.counter = emit_variable_with(emitter, first), .last = last};
    loop.exit = emit_if(emitter, emit_compare(emitter, LLVMIntSLE, first, last));
    loop.body = emit_label(emitter);
    emit_jump(emitter, loop.body, loop.body);
    loop.index = emit_load(emitter, emitter->word, loop.counter);
    return loop;
}

void emit_end_loop(const Emitter *emitter, const CountedLoop *loop) {
    emit_store(emitter, loop->counter, emit_with(emitter, LLVMAdd, loop->index, 1));
    emit_jump_if(emitter, emit_compare(emitter, LLVMIntEQ, loop->index, loop->last), loop->exit);
    emit_jump(emitter, loop->body, loop->exit);
}
