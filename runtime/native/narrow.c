/* Sets that are values: one word, or a vector of words. */
#include "runtime/native/sets.h"

#include "runtime/ir/meaning.h"
#include "runtime/native/word.h"

enum { REGISTER_LANES = 4 };

/* LLVM takes a vector of any other length apart, word by word, wherever it leaves a block. */
static uint32_t lane_count(const Emitter *emitter) {
    uint32_t lanes = 1;
    while (lanes < emitter->words)
        lanes *= 2;
    return lanes;
}

LLVMTypeRef narrow_type(const Emitter *emitter) {
    return emitter->words == 1 ? emitter->word : LLVMVectorType(emitter->word, lane_count(emitter));
}

Value narrow_constant(const Emitter *emitter, const Word *set) {
    Value words[MAX_NARROW_WORDS] = {0};
    for (uint32_t index = 0; index < lane_count(emitter); index++)
        words[index] = emit_number(emitter, index < emitter->words ? (int64_t)set[index] : 0);
    return emitter->words == 1 ? words[0] : LLVMConstVector(words, lane_count(emitter));
}

static Value clear_spare_lanes(const Emitter *emitter, Value set) {
    Word everything[MAX_NARROW_WORDS];
    memset(everything, 0xff, sizeof everything);
    return emit_binary(emitter, LLVMAnd, set, narrow_constant(emitter, everything));
}

/* Returns `count` lanes from `first` on, of `vector` followed by `more`. Lanes before the first, and
 * after the last, come from `more`. */
static Value take_lanes(const Emitter *emitter, Value vector, Value more, int64_t first, uint32_t count) {
    const uint32_t length = LLVMGetVectorSize(LLVMTypeOf(vector));
    Value sources[MAX_NARROW_WORDS];
    for (uint32_t index = 0; index < count; index++) {
        const uint64_t source = (uint64_t)(first + index);
        sources[index] =
            LLVMConstInt(LLVMInt32TypeInContext(emitter->context),
                         source < 2 * (uint64_t)length ? source : length + index % length, false);
    }
    return LLVMBuildShuffleVector(emitter->builder, vector, more, LLVMConstVector(sources, count), "");
}

static Value cut_lanes(const Emitter *emitter, Value vector, int64_t first, uint32_t count) {
    return take_lanes(emitter, vector, LLVMConstNull(LLVMTypeOf(vector)), first, count);
}

static Value word_at(const Emitter *emitter, Value set, Value index) {
    return emitter->words == 1 ? set : LLVMBuildExtractElement(emitter->builder, set, index, "");
}

static Value read(const Emitter *emitter, Value address) {
    return emit_load(emitter, narrow_type(emitter), address);
}

static Value load(const Emitter *emitter, Value address) {
    if (lane_count(emitter) == emitter->words)
        return read(emitter, address);
    Value words = emit_load(emitter, LLVMVectorType(emitter->word, emitter->words), address);
    return cut_lanes(emitter, words, 0, lane_count(emitter));
}

static void store(const Emitter *emitter, Value address, Value set) {
    const bool is_exact = lane_count(emitter) == emitter->words;
    emit_store(emitter, address, is_exact ? set : cut_lanes(emitter, set, 0, emitter->words));
}

static void combine(const Emitter *emitter, Opcode opcode, Value result, Value left, Value right) {
    emit_store(emitter, result, word_combine(emitter, opcode, left, right));
}

/* Returns the set with its words moved up by `distance` places, zeros coming in. */
static Value move_words(const Emitter *emitter, Value set, int64_t distance) {
    if (emitter->words == 1)
        return distance ? emit_number(emitter, 0) : set;
    return cut_lanes(emitter, set, -distance, lane_count(emitter));
}

/* For one register and less than a word. The words are rotated, and the one that came round is
 * shifted out whole, which saves clearing it. */
static Value shift_by_rotating(const Emitter *emitter, Value set, int64_t distance) {
    const bool is_up = distance > 0;
    const int64_t bits = is_up ? distance : -distance;
    Value distances[REGISTER_LANES];
    for (int lane = 0; lane < REGISTER_LANES; lane++)
        distances[lane] =
            emit_number(emitter, lane == (is_up ? 0 : REGISTER_LANES - 1) ? WORD_BITS : WORD_BITS - bits);
    Value arguments[] = {take_lanes(emitter, set, set, is_up ? REGISTER_LANES - 1 : 1, REGISTER_LANES),
                         LLVMConstVector(distances, REGISTER_LANES)};
    Value carried = emit_intrinsic(emitter, is_up ? "llvm.x86.avx2.psrlv.q.256" : "llvm.x86.avx2.psllv.q.256",
                                   NULL, arguments, 2);
    Value kept = emit_binary(emitter, is_up ? LLVMShl : LLVMLShr, set,
                             word_spread(emitter, emit_number(emitter, bits), REGISTER_LANES));
    return emit_binary(emitter, LLVMOr, kept, carried);
}

static Value shifted(const Emitter *emitter, Value set, int64_t distance) {
    if (emitter->has_lane_shifts && lane_count(emitter) == REGISTER_LANES && distance > -WORD_BITS &&
        distance < WORD_BITS)
        return shift_by_rotating(emitter, set, distance);
    const int64_t words = meaning_of_arithmetic(OP_DIVIDE, distance, WORD_BITS, 0);
    Value high = move_words(emitter, set, words);
    Value low = move_words(emitter, set, words + 1);
    return word_funnel(emitter, high, low, (uint32_t)(distance - words * WORD_BITS));
}

static void shift(const Emitter *emitter, Value result, Value set, int64_t distance) {
    Value moved = shifted(emitter, set, distance);
    emit_store(emitter, result, distance > 0 ? clear_spare_lanes(emitter, moved) : moved);
}

/* Returns a vector with the bit at each lane's position, or with 0 where that is 64 or more. */
static Value bits_at(const Emitter *emitter, Value positions) {
    const uint32_t lanes = LLVMGetVectorSize(LLVMTypeOf(positions));
    Value ones = word_spread(emitter, emit_number(emitter, 1), lanes);
    if (!emitter->has_lane_shifts) {
        Value limits = word_spread(emitter, emit_number(emitter, WORD_BITS), lanes);
        return emit_select(emitter, emit_compare(emitter, LLVMIntULT, positions, limits),
                           emit_binary(emitter, LLVMShl, ones, positions), LLVMConstNull(LLVMTypeOf(ones)));
    }
    if (lanes <= REGISTER_LANES)
        return emit_intrinsic(emitter, lanes == 2 ? "llvm.x86.avx2.psllv.q" : "llvm.x86.avx2.psllv.q.256",
                              NULL, (Value[]){ones, positions}, 2);
    Value low = bits_at(emitter, cut_lanes(emitter, positions, 0, lanes / 2));
    Value high = bits_at(emitter, cut_lanes(emitter, positions, lanes / 2, lanes / 2));
    return take_lanes(emitter, low, high, 0, lanes);
}

static void single(const Emitter *emitter, Value result, Value point) {
    if (emitter->words == 1) {
        emit_store(emitter, result, word_single(emitter, point));
        return;
    }
    Word starts[MAX_NARROW_WORDS];
    for (uint32_t index = 0; index < emitter->words; index++)
        starts[index] = (Word)index * WORD_BITS;
    Value points = word_spread(emitter, point, lane_count(emitter));
    Value positions = emit_binary(emitter, LLVMSub, points, narrow_constant(emitter, starts));
    emit_store(emitter, result, clear_spare_lanes(emitter, bits_at(emitter, positions)));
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
    for (uint32_t half = lane_count(emitter) / 2; half >= REGISTER_LANES; half /= 2)
        set = emit_binary(emitter, LLVMOr, cut_lanes(emitter, set, 0, half),
                          cut_lanes(emitter, set, half, half));
    if (emitter->words > 1)
        set = emit_intrinsic(emitter, "llvm.vector.reduce.or", LLVMTypeOf(set), &set, 1);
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
    if (emitter->words == 1 && emitter->has_fast_deposit) {
        Value member = word_pick(emitter, set, index);
        return emit_select(emitter, emit_is_set(emitter, member), word_first(emitter, member),
                           emit_number(emitter, NOWHERE));
    }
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

const SetForm narrow_sets = {read,  emit_store, load,  store, combine, shift, single,
                             count, any,        equal, has,   first,   nth};
