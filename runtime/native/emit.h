/* Short forms of LLVM's builder. An address may have any pointer type: each use casts it, which
 * LLVM 14's typed pointers need and later versions ignore. */
#ifndef ABG_NATIVE_EMIT_H
#define ABG_NATIVE_EMIT_H

#include <llvm-c/Core.h>

#include "runtime/ir/program.h"

typedef LLVMValueRef Value;
typedef LLVMBasicBlockRef Label;

typedef struct {
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMBuilderRef builder;
    LLVMTypeRef word, pointer; /* i64, and a pointer to bytes */
    uint32_t words;            /* the width of a set */
    bool has_fast_deposit;     /* x86's PDEP */
    bool has_lane_shifts;      /* AVX2's, by a distance for each lane */
} Emitter;

/* A loop whose body is the code emitted between its opening and its closing. */
typedef struct {
    Value counter, index, last;
    Label body, exit;
} CountedLoop;

/* Returns a word constant. */
Value emit_number(const Emitter *emitter, int64_t number);

/* Returns `left` and `right` under a binary operator; an integer `number` has `left`'s type. */
Value emit_binary(const Emitter *emitter, LLVMOpcode opcode, Value left, Value right);
Value emit_with(const Emitter *emitter, LLVMOpcode opcode, Value left, int64_t number);

/* Return a one-bit truth value. */
Value emit_compare(const Emitter *emitter, LLVMIntPredicate predicate, Value left, Value right);
Value emit_compare_with(const Emitter *emitter, LLVMIntPredicate predicate, Value left, int64_t number);
Value emit_is_set(const Emitter *emitter, Value value);

/* Returns a truth value as a word, 0 or 1; or likewise any short unsigned number. */
Value emit_widen(const Emitter *emitter, Value truth);

/* Returns one of two values of a type, by a truth value. */
Value emit_select(const Emitter *emitter, Value truth, Value if_true, Value if_false);

/* Returns `index` if it is below `length`, read as unsigned, and otherwise `fallback`. */
Value emit_bounded(const Emitter *emitter, Value index, uint64_t length, int64_t fallback);

/* Calls a function of the module, or an intrinsic that is overloaded on `overload` (NULL if it is not). */
Value emit_call(const Emitter *emitter, Value function, Value *arguments, unsigned count);
Value emit_intrinsic(const Emitter *emitter, const char *name, LLVMTypeRef overload, Value *arguments,
                     unsigned count);

/* Return `address` moved on by a number of bytes, or by `index` elements of `size` bytes. */
Value emit_offset(const Emitter *emitter, Value address, uint64_t bytes);
Value emit_element(const Emitter *emitter, Value address, Value index, uint64_t size);

/* Read and write memory that is aligned for a word, or for the type if that is smaller. */
Value emit_load(const Emitter *emitter, LLVMTypeRef type, Value address);
void emit_store(const Emitter *emitter, Value address, Value value);

/* Copy bytes, which may overlap, and clear them. */
void emit_copy(const Emitter *emitter, Value target, Value source, uint64_t bytes);
void emit_clear(const Emitter *emitter, Value target, uint64_t bytes);

/* Returns the address of a new variable in the present function's frame; the second also sets it. */
Value emit_variable(const Emitter *emitter, LLVMTypeRef type);
Value emit_variable_with(const Emitter *emitter, Value initial);

/* Returns the address of a new global with these bytes. */
Value emit_constant_bytes(const Emitter *emitter, const char *name, const void *bytes, size_t size);

/* Returns the address of constant words, which are followed by `padding` zero words. */
Value emit_constant_words(const Emitter *emitter, const Word *words, size_t count, size_t padding,
                          Arena *arena);

/* Returns a new function of the module, private to it, that returns a word. */
Value emit_function(const Emitter *emitter, const char *name, LLVMTypeRef *parameters, unsigned count);

/* Gives an attribute to a function, or to its parameter `index`, counted from 1. */
void emit_attribute(const Emitter *emitter, Value function, LLVMAttributeIndex index, const char *name);

/* Says that so many bytes can always be read at the function's parameter `index`. */
void emit_readable(const Emitter *emitter, Value function, LLVMAttributeIndex index, uint64_t bytes);

/* Starts the body of a function. */
void emit_begin(const Emitter *emitter, Value function);

/* Returns a new label in the present function. */
Label emit_label(const Emitter *emitter);

/* Jumps to `target`, and goes on emitting at `next`. */
void emit_jump(const Emitter *emitter, Label target, Label next);

/* Jumps to `target` if `truth` holds, and otherwise goes on. */
void emit_jump_if(const Emitter *emitter, Value truth, Label target);

/* The same where it seldom holds, so that the other way is laid out first and gets the registers. */
void emit_rarely_jump_if(const Emitter *emitter, Value truth, Label target);

/* What is emitted between these runs only if `truth` holds. */
Label emit_if(const Emitter *emitter, Value truth);
Label emit_rarely_if(const Emitter *emitter, Value truth);
void emit_end_if(const Emitter *emitter, Label end);

/* What is emitted between these runs with the loop's `index` at `first`, `first` + 1, ..., `last`. */
CountedLoop emit_loop(const Emitter *emitter, Value first, Value last);
void emit_end_loop(const Emitter *emitter, const CountedLoop *loop);

#endif
