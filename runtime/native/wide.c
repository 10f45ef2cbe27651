/* Sets that stay in memory. Each loop is made once a module, so code does not grow with the board. */
#include "runtime/native/sets.h"

#include <stdio.h>

#include "runtime/ir/meaning.h"
#include "runtime/native/word.h"

enum { CHUNK_WORDS = 8 };

/* One of the loops: what it is for, and its function's parameters. */
typedef struct {
    const Emitter *emitter;
    Opcode opcode;
    int64_t distance;
    Value result, left, right, index;
} Kernel;

/* Emits the work on the words from `index` that make up one value of `type`. */
typedef void ChunkWork(const Kernel *kernel, Value index, LLVMTypeRef type);

static Value address_of(const Emitter *emitter, Value set, Value index) {
    return emit_element(emitter, set, index, sizeof(Word));
}

static Value load_at(const Emitter *emitter, LLVMTypeRef type, Value set, Value index) {
    return emit_load(emitter, type, address_of(emitter, set, index));
}

static void give(const Emitter *emitter, Value truth, Value result) {
    Label end = emit_if(emitter, truth);
    LLVMBuildRet(emitter->builder, result);
    LLVMPositionBuilderAtEnd(emitter->builder, end);
}

/* Covers `length` words from `start`, a vector at a time, rising or falling. */
static void for_chunks(const Kernel *kernel, int64_t start, int64_t length, bool is_falling,
                       ChunkWork *work) {
    const Emitter *emitter = kernel->emitter;
    const int64_t tail = length % CHUNK_WORDS;
    const CountedLoop loop =
        emit_loop(emitter, emit_number(emitter, 0), emit_number(emitter, length / CHUNK_WORDS - 1));
    Value done = emit_with(emitter, LLVMMul, loop.index, is_falling ? -CHUNK_WORDS : CHUNK_WORDS);
    Value index = emit_with(emitter, LLVMAdd, done, is_falling ? start + length - CHUNK_WORDS : start);
    work(kernel, index, LLVMVectorType(emitter->word, CHUNK_WORDS));
    emit_end_loop(emitter, &loop);
    if (tail)
        work(kernel, emit_number(emitter, is_falling ? start : start + length - tail),
             LLVMVectorType(emitter->word, (unsigned)tail));
}

static void combine_chunk(const Kernel *kernel, Value index, LLVMTypeRef type) {
    const Emitter *emitter = kernel->emitter;
    Value left = load_at(emitter, type, kernel->left, index);
    Value right = load_at(emitter, type, kernel->right, index);
    emit_store(emitter, address_of(emitter, kernel->result, index),
               word_combine(emitter, kernel->opcode, left, right));
}

/* Returns 1 from the kernel if the chunk has a member, or differs from the other set's. */
static void test_chunk(const Kernel *kernel, Value index, LLVMTypeRef type) {
    const Emitter *emitter = kernel->emitter;
    Value bits = load_at(emitter, type, kernel->left, index);
    if (kernel->opcode == OP_SET_EQUAL)
        bits = emit_binary(emitter, LLVMXor, bits, load_at(emitter, type, kernel->right, index));
    Value merged = emit_intrinsic(emitter, "llvm.vector.reduce.or", type, &bits, 1);
    give(emitter, emit_is_set(emitter, merged), emit_number(emitter, 1));
}

static int64_t words_moved(const Kernel *kernel) {
    return meaning_of_arithmetic(OP_DIVIDE, kernel->distance, WORD_BITS, 0);
}

static void store_shifted(const Kernel *kernel, Value index, Value high, Value low) {
    const uint32_t bits = (uint32_t)(kernel->distance - words_moved(kernel) * WORD_BITS);
    emit_store(kernel->emitter, address_of(kernel->emitter, kernel->result, index),
               word_funnel(kernel->emitter, high, low, bits));
}

static void shift_chunk(const Kernel *kernel, Value index, LLVMTypeRef type) {
    const Emitter *emitter = kernel->emitter;
    Value source = emit_with(emitter, LLVMSub, index, words_moved(kernel));
    Value high = load_at(emitter, type, kernel->left, source);
    store_shifted(kernel, index, high,
                  load_at(emitter, type, kernel->left, emit_with(emitter, LLVMSub, source, 1)));
}

/* Each word is read before it is overwritten, since the result may be the operand. */
static void shift_body(const Kernel *kernel) {
    const Emitter *emitter = kernel->emitter;
    const int64_t words = emitter->words;
    const int64_t moved = words_moved(kernel);
    Value zero = emit_number(emitter, 0);
    if (moved >= 0) {
        for_chunks(kernel, moved + 1, words - moved - 1, true, shift_chunk);
        store_shifted(kernel, emit_number(emitter, moved), emit_load(emitter, emitter->word, kernel->left),
                      zero);
        emit_clear(emitter, kernel->result, (uint64_t)moved * sizeof(Word));
        return;
    }
    for_chunks(kernel, 0, words + moved, false, shift_chunk);
    Value top = load_at(emitter, emitter->word, kernel->left, emit_number(emitter, words - 1));
    store_shifted(kernel, emit_number(emitter, words + moved), zero, top);
    emit_clear(emitter, emit_offset(emitter, kernel->result, (uint64_t)(words + moved + 1) * sizeof(Word)),
               (uint64_t)(-moved - 1) * sizeof(Word));
}

/* Counts the members; for `nth` it returns from the kernel on coming to the one wanted. */
static Value count_body(const Kernel *kernel) {
    const Emitter *emitter = kernel->emitter;
    Value total = emit_variable_with(emitter, emit_number(emitter, 0));
    const CountedLoop loop =
        emit_loop(emitter, emit_number(emitter, 0), emit_number(emitter, emitter->words - 1));
    Value word = load_at(emitter, emitter->word, kernel->left, loop.index);
    Value before = emit_load(emitter, emitter->word, total);
    Value after = emit_binary(emitter, LLVMAdd, before, word_count(emitter, word));
    emit_store(emitter, total, after);
    if (kernel->opcode == OP_NTH) {
        Value position = word_nth(emitter, word, emit_binary(emitter, LLVMSub, kernel->index, before));
        Value start = emit_with(emitter, LLVMMul, loop.index, WORD_BITS);
        give(emitter, emit_compare(emitter, LLVMIntULT, kernel->index, after),
             emit_binary(emitter, LLVMAdd, start, position));
    }
    emit_end_loop(emitter, &loop);
    return kernel->opcode == OP_NTH ? emit_number(emitter, NOWHERE)
                                    : emit_load(emitter, emitter->word, total);
}

static Value kernel_body(const Kernel *kernel) {
    const Emitter *emitter = kernel->emitter;
    switch (kernel->opcode) {
    case OP_COUNT:
    case OP_NTH: return count_body(kernel);
    case OP_SHIFT: shift_body(kernel); break;
    case OP_ANY:
    case OP_SET_EQUAL: for_chunks(kernel, 0, emitter->words, false, test_chunk); break;
    default: for_chunks(kernel, 0, emitter->words, false, combine_chunk); break;
    }
    return emit_number(emitter, 0);
}

static Value define_kernel(Kernel kernel, const char *name) {
    const Emitter *emitter = kernel.emitter;
    LLVMTypeRef parameters[] = {emitter->pointer, emitter->pointer, emitter->pointer, emitter->word};
    Value function = emit_function(emitter, name, parameters, 4);
    kernel.result = LLVMGetParam(function, 0);
    kernel.left = LLVMGetParam(function, 1);
    kernel.right = LLVMGetParam(function, 2);
    kernel.index = LLVMGetParam(function, 3);
    Label caller = LLVMGetInsertBlock(emitter->builder);
    emit_begin(emitter, function);
    LLVMBuildRet(emitter->builder, kernel_body(&kernel));
    LLVMPositionBuilderAtEnd(emitter->builder, caller);
    return function;
}

/* Calls a kernel with the arguments that `call` holds; those it does not use are NULL. */
static Value run(Kernel call) {
    const Emitter *emitter = call.emitter;
    char name[64];
    snprintf(name, sizeof name, "wide.%s.%lld", opcode_info(call.opcode)->text, (long long)call.distance);
    Value function = LLVMGetNamedFunction(emitter->module, name);
    Value arguments[] = {call.result ? call.result : call.left, call.left,
                         call.right ? call.right : call.left,
                         call.index ? call.index : emit_number(emitter, 0)};
    return emit_call(emitter, function ? function : define_kernel(call, name), arguments, 4);
}

static Value read(const Emitter *emitter, Value address) {
    return emit_offset(emitter, address, 0);
}

static void write(const Emitter *emitter, Value result, Value set) {
    emit_copy(emitter, result, set, emitter->words * sizeof(Word));
}

static void combine(const Emitter *emitter, Opcode opcode, Value result, Value left, Value right) {
    run((Kernel){emitter, opcode, .result = result, .left = left, .right = right});
}

static void shift(const Emitter *emitter, Value result, Value set, int64_t distance) {
    run((Kernel){emitter, OP_SHIFT, distance, .result = result, .left = set});
}

static void single(const Emitter *emitter, Value result, Value point) {
    emit_clear(emitter, result, emitter->words * sizeof(Word));
    emit_store(emitter, address_of(emitter, result, word_index(emitter, point)), word_single(emitter, point));
}

static Value count(const Emitter *emitter, Value set) {
    return run((Kernel){emitter, OP_COUNT, .left = set});
}

static Value any(const Emitter *emitter, Value set) {
    return run((Kernel){emitter, OP_ANY, .left = set});
}

static Value equal(const Emitter *emitter, Value left, Value right) {
    return emit_with(emitter, LLVMXor, run((Kernel){emitter, OP_SET_EQUAL, .left = left, .right = right}), 1);
}

static Value has(const Emitter *emitter, Value set, Value point) {
    return word_member(emitter, load_at(emitter, emitter->word, set, word_index(emitter, point)), point);
}

static Value nth(const Emitter *emitter, Value set, Value index) {
    return run((Kernel){emitter, OP_NTH, .left = set, .index = index});
}

static Value first(const Emitter *emitter, Value set) {
    return nth(emitter, set, emit_number(emitter, 0));
}

const SetForm wide_sets = {read,  write, read,  write, combine, shift, single,
                           count, any,   equal, has,   first,   nth};
