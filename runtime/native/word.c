#include "runtime/native/word.h"

/* LLVM's division rounds towards zero, and traps on some divisors. */
static Value divide(const Emitter *emitter, Opcode opcode, Value a, Value b) {
    Value is_defined = emit_compare_with(emitter, LLVMIntSGT, b, 0);
    Value divisor = emit_select(emitter, is_defined, b, emit_number(emitter, 1));
    Value sign = emit_with(emitter, LLVMAShr, a, WORD_BITS - 1);
    Value magnitude = emit_binary(emitter, LLVMUDiv, emit_binary(emitter, LLVMXor, a, sign), divisor);
    Value quotient = emit_binary(emitter, LLVMXor, magnitude, sign);
    if (opcode == OP_DIVIDE)
        return emit_select(emitter, is_defined, quotient, emit_number(emitter, 0));
    return emit_binary(emitter, LLVMSub, a, emit_binary(emitter, LLVMMul, quotient, divisor));
}

static Value within_word(const Emitter *emitter, Value position) {
    return emit_with(emitter, LLVMAnd, position, WORD_BITS - 1);
}

Value word_arithmetic(const Emitter *emitter, Opcode opcode, Value a, Value b, Value c) {
    switch (opcode) {
    case OP_ADD: return emit_binary(emitter, LLVMAdd, a, b);
    case OP_SUBTRACT: return emit_binary(emitter, LLVMSub, a, b);
    case OP_MULTIPLY: return emit_binary(emitter, LLVMMul, a, b);
    case OP_DIVIDE:
    case OP_REMAINDER: return divide(emitter, opcode, a, b);
    case OP_MINIMUM: return emit_select(emitter, emit_compare(emitter, LLVMIntSLT, a, b), a, b);
    case OP_MAXIMUM: return emit_select(emitter, emit_compare(emitter, LLVMIntSGT, a, b), a, b);
    case OP_AND: return emit_binary(emitter, LLVMAnd, a, b);
    case OP_OR: return emit_binary(emitter, LLVMOr, a, b);
    case OP_XOR: return emit_binary(emitter, LLVMXor, a, b);
    case OP_SHIFT_RIGHT: return emit_binary(emitter, LLVMLShr, a, within_word(emitter, b));
    case OP_EQUAL: return emit_widen(emitter, emit_compare(emitter, LLVMIntEQ, a, b));
    case OP_LESS: return emit_widen(emitter, emit_compare(emitter, LLVMIntSLT, a, b));
    case OP_BELOW: return emit_widen(emitter, emit_compare(emitter, LLVMIntULT, a, b));
    case OP_GATHER: return word_extract(emitter, a, b);
    case OP_SELECT: return emit_select(emitter, emit_is_set(emitter, a), b, c);
    default: return a;
    }
}

Value word_count(const Emitter *emitter, Value word) {
    return emit_intrinsic(emitter, "llvm.ctpop", emitter->word, &word, 1);
}

Value word_first(const Emitter *emitter, Value word) {
    Value arguments[] = {word, LLVMConstNull(LLVMInt1TypeInContext(emitter->context))};
    return emit_intrinsic(emitter, "llvm.cttz", emitter->word, arguments, 2);
}

enum { BYTE_BITS = 8, BYTE_VALUES = 256 };

static const int64_t EACH_BYTE = 0x0101010101010101;

/* Returns a table with, for each rank and byte, the position of the byte's bit of that rank. */
static Value byte_positions(const Emitter *emitter) {
    static const char NAME[] = "byte_positions";
    Value table = LLVMGetNamedGlobal(emitter->module, NAME);
    if (table)
        return table;
    char positions[BYTE_BITS][BYTE_VALUES] = {{0}};
    for (int byte = 0; byte < BYTE_VALUES; byte++)
        for (int position = 0, rank = 0; position < BYTE_BITS; position++)
            if (byte >> position & 1)
                positions[rank++][byte] = (char)position;
    return emit_constant_bytes(emitter, NAME, positions, sizeof positions);
}

static Value shifted_and_masked(const Emitter *emitter, Value word, int64_t distance, int64_t mask) {
    return emit_with(emitter, LLVMAnd, emit_with(emitter, LLVMLShr, word, distance), mask);
}

/* Returns in each byte the number of bits set in it and in those below it. */
static Value running_counts(const Emitter *emitter, Value word) {
    Value pairs = emit_binary(emitter, LLVMSub, word, shifted_and_masked(emitter, word, 1, 0x55 * EACH_BYTE));
    Value fours = emit_binary(emitter, LLVMAdd, emit_with(emitter, LLVMAnd, pairs, 0x33 * EACH_BYTE),
                              shifted_and_masked(emitter, pairs, 2, 0x33 * EACH_BYTE));
    Value bytes = emit_binary(emitter, LLVMAdd, fours, emit_with(emitter, LLVMLShr, fours, 4));
    return emit_with(emitter, LLVMMul, emit_with(emitter, LLVMAnd, bytes, 0x0f * EACH_BYTE), EACH_BYTE);
}

/* Compares the index with all eight running counts at once, without branches: it is usually random. */
static Value nth_by_bytes(const Emitter *emitter, Value word, Value index) {
    Value counts = running_counts(emitter, word);
    Value indexes =
        emit_with(emitter, LLVMOr, emit_with(emitter, LLVMMul, index, EACH_BYTE), ~(0x7f * EACH_BYTE));
    Value passed = shifted_and_masked(emitter, emit_binary(emitter, LLVMSub, indexes, counts), 7, EACH_BYTE);
    Value start = shifted_and_masked(emitter, emit_with(emitter, LLVMMul, passed, EACH_BYTE), 53,
                                     WORD_BITS - BYTE_BITS);
    Value below = emit_binary(emitter, LLVMLShr, emit_with(emitter, LLVMShl, counts, BYTE_BITS), start);
    Value rank = emit_with(emitter, LLVMAnd, emit_binary(emitter, LLVMSub, index, below), BYTE_BITS - 1);
    Value byte = emit_with(emitter, LLVMAnd, emit_binary(emitter, LLVMLShr, word, start), BYTE_VALUES - 1);
    Value row = emit_element(emitter, byte_positions(emitter), rank, BYTE_VALUES);
    Value position =
        emit_load(emitter, LLVMInt8TypeInContext(emitter->context), emit_element(emitter, row, byte, 1));
    return emit_binary(emitter, LLVMAdd, start, emit_widen(emitter, position));
}

static Value bit_at(const Emitter *emitter, Value bit, Value position) {
    return emit_binary(emitter, LLVMShl, bit, within_word(emitter, position));
}

Value word_nth(const Emitter *emitter, Value word, Value index) {
    if (!emitter->has_fast_deposit)
        return nth_by_bytes(emitter, word, index);
    Value arguments[] = {bit_at(emitter, emit_number(emitter, 1), index), word};
    return word_first(emitter, emit_intrinsic(emitter, "llvm.x86.bmi.pdep.64", NULL, arguments, 2));
}

Value word_pick(const Emitter *emitter, Value word, Value index) {
    if (!emitter->has_fast_deposit) {
        Value exists = emit_compare(emitter, LLVMIntULT, index, word_count(emitter, word));
        return bit_at(emitter, emit_widen(emitter, exists), nth_by_bytes(emitter, word, index));
    }
    Value fits = emit_widen(emitter, emit_compare_with(emitter, LLVMIntULT, index, WORD_BITS));
    Value arguments[] = {bit_at(emitter, fits, index), word};
    return emit_intrinsic(emitter, "llvm.x86.bmi.pdep.64", NULL, arguments, 2);
}

/* LLVM does not know how few bits PEXT gives, and so would check each look-up that follows. */
static Value limit_bits(const Emitter *emitter, Value call, Value places) {
    static const char KIND[] = "range";
    const int bits =
        LLVMIsAConstantInt(places) ? __builtin_popcountll(LLVMConstIntGetZExtValue(places)) : WORD_BITS;
    if (bits < WORD_BITS - 1) {
        Value ends[] = {emit_number(emitter, 0), emit_number(emitter, INT64_C(1) << bits)};
        LLVMSetMetadata(call, LLVMGetMDKindIDInContext(emitter->context, KIND, sizeof KIND - 1),
                        LLVMMDNodeInContext(emitter->context, ends, 2));
    }
    return call;
}

Value word_extract(const Emitter *emitter, Value word, Value places) {
    if (emitter->has_fast_deposit)
        return limit_bits(emitter,
                          emit_intrinsic(emitter, "llvm.x86.bmi.pext.64", NULL, (Value[]){word, places}, 2),
                          places);

    /* Only the places that are taken cost a round. */
    Value bits = emit_variable_with(emitter, emit_number(emitter, 0));
    Value taken = emit_variable_with(emitter, emit_binary(emitter, LLVMAnd, word, places));
    const CountedLoop loop = emit_loop(emitter, emit_number(emitter, 1),
                                       word_count(emitter, emit_load(emitter, emitter->word, taken)));
    Value rest = emit_load(emitter, emitter->word, taken);
    Value lowered = emit_with(emitter, LLVMSub, rest, 1);
    Value below = word_combine(emitter, OP_DIFFERENCE, lowered, rest);
    Value rank = word_count(emitter, emit_binary(emitter, LLVMAnd, below, places));
    emit_store(emitter, bits,
               emit_binary(emitter, LLVMOr, emit_load(emitter, emitter->word, bits),
                           bit_at(emitter, emit_number(emitter, 1), rank)));
    emit_store(emitter, taken, emit_binary(emitter, LLVMAnd, rest, lowered));
    emit_end_loop(emitter, &loop);
    return emit_load(emitter, emitter->word, bits);
}

static Value is_within_set(const Emitter *emitter, Value position) {
    return emit_widen(emitter,
                      emit_compare_with(emitter, LLVMIntULT, position, (int64_t)emitter->words * WORD_BITS));
}

Value word_member(const Emitter *emitter, Value word, Value position) {
    Value moved = emit_binary(emitter, LLVMLShr, word, within_word(emitter, position));
    return emit_binary(emitter, LLVMAnd, moved, is_within_set(emitter, position));
}

Value word_single(const Emitter *emitter, Value position) {
    return bit_at(emitter, is_within_set(emitter, position), position);
}

Value word_index(const Emitter *emitter, Value position) {
    return emit_bounded(emitter, emit_with(emitter, LLVMUDiv, position, WORD_BITS), emitter->words, 0);
}

Value word_spread(const Emitter *emitter, Value word, uint32_t count) {
    Value unset = LLVMGetUndef(LLVMVectorType(emitter->word, count));
    Value first = LLVMBuildInsertElement(emitter->builder, unset, word, emit_number(emitter, 0), "");
    Value zeros = LLVMConstNull(LLVMVectorType(LLVMInt32TypeInContext(emitter->context), count));
    return LLVMBuildShuffleVector(emitter->builder, first, unset, zeros, "");
}

Value word_combine(const Emitter *emitter, Opcode opcode, Value left, Value right) {
    if (opcode == OP_DIFFERENCE)
        right = LLVMBuildNot(emitter->builder, right, "");
    return emit_binary(emitter, opcode == OP_UNION ? LLVMOr : LLVMAnd, left, right);
}

static Value shift_each(const Emitter *emitter, LLVMOpcode opcode, Value words, uint32_t bits) {
    LLVMTypeRef type = LLVMTypeOf(words);
    Value amount = emit_number(emitter, bits);
    if (LLVMGetTypeKind(type) == LLVMVectorTypeKind)
        amount = word_spread(emitter, amount, LLVMGetVectorSize(type));
    return emit_binary(emitter, opcode, words, amount);
}

Value word_funnel(const Emitter *emitter, Value high, Value low, uint32_t bits) {
    if (!bits)
        return high;
    Value kept = shift_each(emitter, LLVMShl, high, bits);
    return emit_binary(emitter, LLVMOr, kept, shift_each(emitter, LLVMLShr, low, WORD_BITS - bits));
}
