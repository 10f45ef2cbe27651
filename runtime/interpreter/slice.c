#include "runtime/interpreter/slice.h"

#include "runtime/game/state.h"

static void need_word(Trace *trace, Value *value, uint32_t word, Word bits) {
    bits &= value->varying[VARYING_AT_ALL][word];
    if (!bits)
        return;
    if (!value->needed)
        value->needed = ARENA_ARRAY(&trace->arena, Word, value->width);
    value->needed[word] |= bits;
}

static void need(Trace *trace, Value *value, const Word *bits) {
    for (uint32_t i = 0; i < value->width; i++)
        need_word(trace, value, i, bits[i]);
}

static void need_bit(Trace *trace, Value *value, int64_t bit) {
    if ((uint64_t)bit < (uint64_t)value->width * WORD_BITS)
        need_word(trace, value, (uint32_t)(bit / WORD_BITS), (Word)1 << bit % WORD_BITS);
}

static void need_decision(Trace *trace, Decision *decision) {
    for (; decision && !decision->is_needed; decision = decision->earlier) {
        decision->is_needed = true;
        need(trace, decision->value, decision->bits);
    }
}

/* Returns the bits of a word that cost nothing more to depend on: they are fixed, or needed anyway. */
static Word free_bits(const Value *value, uint32_t word) {
    return ~value->varying[VARYING_AT_ALL][word] | (value->needed ? value->needed[word] : 0);
}

/* A value that varies in far fewer bits is the more local; failing that, the one that has travelled less. */
static bool is_more_local(const Value *value, const Value *other) {
    const uint32_t spread = set_count(value->varying[VARYING_ON_PATH], value->width);
    const uint32_t other_spread = set_count(other->varying[VARYING_ON_PATH], other->width);
    if (2 * spread < other_spread || 2 * other_spread < spread)
        return spread < other_spread;
    return value->steps <= other->steps;
}

/* Where either operand would explain a bit, takes one that is free, or else the more local one. */
static void slice_bit_by_bit(Trace *trace, const Value *value) {
    Value *left = value->operands[0];
    Value *right = value->operands[1];
    const Word left_by_default = is_more_local(left, right) ? ~(Word)0 : 0;
    for (uint32_t i = 0; i < value->width; i++) {
        Word left_is_better =
            (left_by_default & right->varying[VARYING_ON_PATH][i]) | ~left->varying[VARYING_ON_PATH][i];
        left_is_better = (left_is_better & ~free_bits(right, i)) | free_bits(left, i);
        const Word right_suffices = trace_dominant_bits(value, 1, i);
        const Word left_alone = trace_dominant_bits(value, 0, i) & (left_is_better | ~right_suffices);
        const Word right_alone = right_suffices & ~left_alone;
        need_word(trace, left, i, value->needed[i] & ~right_alone);
        need_word(trace, right, i, value->needed[i] & ~left_alone);
    }
}

/* One bit shows that two values differ, but it takes all to show that they are equal. */
static void slice_equality(Trace *trace, Value *left, Value *right) {
    int64_t witness = NOWHERE;
    for (uint32_t i = 0; i < left->width; i++) {
        const Word differing = left->bits[i] ^ right->bits[i];
        if (differing & free_bits(left, i) & free_bits(right, i))
            return;
        if (differing && witness == NOWHERE)
            witness = (int64_t)i * WORD_BITS + __builtin_ctzll(differing);
    }
    if (witness == NOWHERE) {
        need(trace, left, trace->all_bits);
        need(trace, right, trace->all_bits);
    } else {
        need_bit(trace, left, witness);
        need_bit(trace, right, witness);
    }
}

/* A bit of the image that is set needs one member that gives it; a clear one needs all that might. */
static void slice_image(Trace *trace, const Value *value) {
    const uint32_t words = value->width;
    Value *set = value->operands[1];
    Word *unexplained = arena_copy(&trace->arena, value->needed, words, sizeof(Word));
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t point = 0; point < value->table->length && point < words * WORD_BITS; point++) {
            const bool is_free = free_bits(set, point / WORD_BITS) >> point % WORD_BITS & 1;
            if (pass == 0 && !is_free)
                continue;
            const Word *row = value->table->entries + (size_t)point * words;
            const bool is_member = set_has(set->bits, point, words);
            for (uint32_t i = 0; i < words; i++) {
                if (row[i] & unexplained[i] & (is_member ? ~(Word)0 : ~value->bits[i]))
                    need_bit(trace, set, point);
                if (is_member)
                    unexplained[i] &= ~row[i];
            }
        }
    }
}

static void slice_shift(Trace *trace, const Value *value) {
    /* Some bit is needed, so the distance is less than the width and can be negated. */
    Word *bits = ARENA_ARRAY(&trace->arena, Word, value->width);
    set_shift(bits, value->needed, -trace_integer_of(value->operands[1]), value->width);
    need(trace, value->operands[0], bits);
}

static void slice_instruction(Trace *trace, const Value *value) {
    Value *a = value->operands[0];
    Value *b = value->operands[1];
    switch (value->opcode) {
    case OP_AND:
    case OP_OR:
    case OP_XOR:
    case OP_UNION:
    case OP_INTERSECT:
    case OP_DIFFERENCE: slice_bit_by_bit(trace, value); break;
    case OP_SELECT:
    case OP_SET_SELECT:
        slice_equality(trace, a, trace->zero);
        need(trace, trace_integer_of(a) ? b : value->operands[2], value->needed);
        break;
    case OP_SHIFT: slice_shift(trace, value); break;
    case OP_IMAGE: slice_image(trace, value); break;
    case OP_ANY:
    case OP_EQUAL:
    case OP_SET_EQUAL: slice_equality(trace, a, b); break;
    case OP_HAS:
        need_bit(trace, a, trace_integer_of(b));
        need(trace, b, trace->all_bits);
        break;
    case OP_EXTRACT:
        need(trace, a, b->bits);
        need(trace, b, trace->all_bits);
        break;
    case OP_FIRST:
    case OP_NTH:
        need(trace, a, trace_bits_up_to(trace, (Point)trace_integer_of(value)));
        need(trace, b, trace->all_bits);
        break;
    default:
        need(trace, a, trace->all_bits);
        need(trace, b, trace->all_bits);
        break;
    }
}

static void slice_cut(Trace *trace, const Value *value) {
    const Word sign = (Word)1 << (8 * value->field->size - 1);
    const Word needed = value->needed[0];
    need_word(trace, value->operands[0], 0, (needed & (sign - 1)) | (needed >= sign ? sign : 0));
}

static void slice_gate(Trace *trace, const Value *gate) {
    for (uint32_t i = 0; i < gate->width; i++) {
        if (gate->needed[i] & gate->settled[i])
            need_word(trace, gate->operands[1], i, gate->needed[i] & gate->settled[i]);
        if (gate->needed[i] & ~gate->settled[i]) {
            need_word(trace, gate->operands[0], i, gate->needed[i] & ~gate->settled[i]);
            need_decision(trace, gate->decision);
        }
    }
}

static void mark(State *mask, const Value *start) {
    if (start->field->domain.type == DOMAIN_SET) {
        Word *set = state_writable_set(mask, start->field, start->element);
        set_union(set, set, start->needed, start->width);
    } else {
        state_put_integer(mask, start->field, start->element, -1);
    }
}

void slice_trace(Trace *trace, Decision *subject, Support *support) {
    need_decision(trace, subject);
    for (const Value *value = trace->latest; value; value = value->earlier) {
        if (!value->needed)
            continue;
        switch (value->origin) {
        case ORIGIN_START: mark(support->mask, value); break;
        case ORIGIN_INSTRUCTION: slice_instruction(trace, value); break;
        case ORIGIN_CUT: slice_cut(trace, value); break;
        case ORIGIN_GATE: slice_gate(trace, value); break;
        case ORIGIN_HISTORY:
            support->sees_history = true;
            need_decision(trace, value->decision);
            break;
        case ORIGIN_FIXED: break;
        }
    }
}
