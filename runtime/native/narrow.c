/* Sets that are values: one word, or a vector of words. */
#include "runtime/native/sets.h"

#include "runtime/ir/meaning.h"
#include "runtime/native/word.h"

LLVMTypeRef narrow_type(const Emitter *emitter) {
    return emitter->words == 1 ? emitter->word : LLVMVectorType(emitter->word, emitter->words);
}

Value narrow_constant(const Emitter *emitter, const Word *set) {
    Value words[MAX_NARROW_WORDS] = {0};
    for (uint32_t index = 0; index < emitter->words; index++)
        words[index] = emit_number(emitter, (int64_t)set[index]);
    return emitter->words == 1 ? words[0] : LLVMConstVector(words, emitter->words);
}

static Value word_at(const Emitter *emitter, Value set, Value index) {
    return emitter->words == 1 ? set : LLVMBuildExtractElement(emitter->builder, set, index, "");
}

static Value read(const Emitter *emitter, Value address) {
    return emit_load(emitter, narrow_type(emitter), address);
}

static void combine(const Emitter *emitter, Opcode opcode, Value result, Value left, Value right) {
    emit_store(emitter, result, word_combine(emitter, opcode, left, right));
}

/* Returns the set with its words moved up by `distance` places, zeros coming in. */
static Value move_words(const Emitter *emitter, Value set, int64_t distance) {
    Value empty = LLVMConstNull(narrow_type(emitter));
    if (emitter->words == 1)
        return distance ? empty : set;
    Value sources[MAX_NARROW_WORDS];
    for (uint32_t index = 0; index < emitter->words; index++) {
        const uint64_t source = (uint64_t)(index - distance);
        sources[index] = LLVMConstInt(LLVMInt32TypeInContext(emitter->context),
                                      source < emitter->words ? source : emitter->words + index, false);
    }
    return LLVMBuildShuffleVector(emitter->builder, set, empty, LLVMConstVector(sources, emitter->words), "");
}

static void shift(const Emitter *emitter, Value result, Value set, int64_t distance) {
    const int64_t words = meaning_of_arithmetic(OP_DIVIDE, distance, WORD_BITS, 0);
    Value high = move_words(emitter, set, words);
    Value low = move_words(emitter, set, words + 1);
    emit_store(emitter, result, word_funnel(emitter, high, low, (uint32_t)(distance - words * WORD_BITS)));
}

static void single(const Emitter *emitter, Value result, Value point) {
    if (emitter->words == 1) {
        emit_store(emitter, result, word_single(emitter, point));
        return;
    }
    Word starts[MAX_NARROW_WORDS];
    for (uint32_t index = 0; index < emitter->words; index++)
        starts[index] = (Word)index * WORD_BITS;
    const uint32_t words = emitter->words;
    Value positions =
        emit_binary(emitter, LLVMSub, word_spread(emitter, point, words), narrow_constant(emitter, starts));
    Value bits =
        emit_binary(emitter, LLVMShl, word_spread(emitter, emit_number(emitter, 1), words), positions);
    Value is_here = emit_compare(emitter, LLVMIntULT, positions,
                                 word_spread(emitter, emit_number(emitter, WORD_BITS), words));
    emit_store(emitter, result, emit_select(emitter, is_here, bits, LLVMConstNull(narrow_type(emitter))));
}

static Value count(const Emitter *emitter, Value set) {
    Value total = emit_number(emitter, 0);
    for (uint32_t index = 0; index < emitter->words; index++) {
        Value word = word_at(emitter, set, emit_number(emitter, index));
        total = emit_binary(emitter, LLVMAdd, total, word_count(emitter, word));
    }
    return total;
}

static Value any(const Emitter *emitter, Value set) {
    if (emitter->words > 1)
        set = emit_intrinsic(emitter, "llvm.vector.reduce.or", narrow_type(emitter), &set, 1);
    return emit_widen(emitter, emit_is_set(emitter, set));
}

static Value equal(const Emitter *emitter, Value left, Value right) {
    return emit_with(emitter, LLVMXor, any(emitter, emit_binary(emitter, LLVMXor, left, right)), 1);
}

static Value has(const Emitter *emitter, Value set, Value point) {
    return word_member(emitter, word_at(emitter, set, word_index(emitter, point)), point);
}

static Value first(const Emitter *emitter, Value set) {
    Value point = emit_number(emitter, NOWHERE);
    for (uint32_t index = emitter->words; index--;) {
        Value word = word_at(emitter, set, emit_number(emitter, index));
        Value here = emit_with(emitter, LLVMAdd, word_first(emitter, word), (int64_t)index * WORD_BITS);
        point = emit_select(emitter, emit_is_set(emitter, word), here, point);
    }
    return point;
}

/* Finds the word by arithmetic alone, since a branch on a random index is mispredicted. */
static Value nth(const Emitter *emitter, Value set, Value index) {
    Value passed = emit_number(emitter, 0);
    Value rest = index;
    Value total = emit_number(emitter, 0);
    for (uint32_t place = 0; place < emitter->words; place++) {
        Value members = word_count(emitter, word_at(emitter, set, emit_number(emitter, place)));
        total = emit_binary(emitter, LLVMAdd, total, members);
        if (place + 1 == emitter->words)
            break;
        Value is_later = emit_with(
            emitter, LLVMAShr, emit_binary(emitter, LLVMSub, emit_with(emitter, LLVMSub, total, 1), index),
            WORD_BITS - 1);
        passed = emit_binary(emitter, LLVMSub, passed, is_later);
        rest = emit_binary(emitter, LLVMSub, rest, emit_binary(emitter, LLVMAnd, members, is_later));
    }
    Value position = word_nth(emitter, word_at(emitter, set, passed), rest);
    Value point = emit_binary(emitter, LLVMAdd, emit_with(emitter, LLVMMul, passed, WORD_BITS), position);
    return emit_select(emitter, emit_compare(emitter, LLVMIntULT, index, total), point,
                       emit_number(emitter, NOWHERE));
}

const SetForm narrow_sets = {read, emit_store, combine, shift, single, count, any, equal, has, first, nth};
