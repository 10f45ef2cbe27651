#include "runtime/base/set.h"

void set_union(Word *result, const Word *left, const Word *right, uint32_t words) {
    for (uint32_t i = 0; i < words; i++)
        result[i] = left[i] | right[i];
}

void set_intersect(Word *result, const Word *left, const Word *right, uint32_t words) {
    for (uint32_t i = 0; i < words; i++)
        result[i] = left[i] & right[i];
}

void set_subtract(Word *result, const Word *left, const Word *right, uint32_t words) {
    for (uint32_t i = 0; i < words; i++)
        result[i] = left[i] & ~right[i];
}

static void shift_up(Word *result, const Word *set, uint64_t distance, uint32_t words) {
    const uint64_t whole = distance / WORD_BITS;
    const unsigned bits = distance % WORD_BITS;
    for (uint32_t i = words; i-- > 0;) {
        const Word near = i >= whole ? set[i - whole] << bits : 0;
        const Word far = bits && i > whole ? set[i - whole - 1] >> (WORD_BITS - bits) : 0;
        result[i] = near | far;
    }
}

static void shift_down(Word *result, const Word *set, uint64_t distance, uint32_t words) {
    const uint64_t whole = distance / WORD_BITS;
    const unsigned bits = distance % WORD_BITS;
    for (uint32_t i = 0; i < words; i++) {
        const Word near = i + whole < words ? set[i + whole] >> bits : 0;
        const Word far = bits && i + whole + 1 < words ? set[i + whole + 1] << (WORD_BITS - bits) : 0;
        result[i] = near | far;
    }
}

void set_shift(Word *result, const Word *set, int64_t distance, uint32_t words) {
    if (distance >= 0)
        shift_up(result, set, (uint64_t)distance, words);
    else
        shift_down(result, set, -(uint64_t)distance, words);
}

bool set_any(const Word *set, uint32_t words) {
    for (uint32_t i = 0; i < words; i++)
        if (set[i])
            return true;
    return false;
}

bool set_equal(const Word *left, const Word *right, uint32_t words) {
    return memcmp(left, right, words * sizeof(Word)) == 0;
}

bool set_within(const Word *inner, const Word *outer, uint32_t words) {
    for (uint32_t i = 0; i < words; i++)
        if (inner[i] & ~outer[i])
            return false;
    return true;
}

uint32_t set_count(const Word *set, uint32_t words) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < words; i++)
        count += (uint32_t)__builtin_popcountll(set[i]);
    return count;
}

Point set_next(const Word *set, Point from, uint32_t words) {
    Word wanted = ~(Word)0 << from % WORD_BITS;
    for (uint32_t i = (uint32_t)from / WORD_BITS; i < words; i++) {
        if (set[i] & wanted)
            return (Point)(i * WORD_BITS) + __builtin_ctzll(set[i] & wanted);
        wanted = ~(Word)0;
    }
    return NOWHERE;
}

Point set_nth(const Word *set, int64_t index, uint32_t words) {
    for (uint32_t i = 0; i < words && index >= 0; i++) {
        Word word = set[i];
        const int count = __builtin_popcountll(word);
        if (index < count) {
            for (; index > 0; index--)
                word &= word - 1;
            return (Point)(i * WORD_BITS) + __builtin_ctzll(word);
        }
        index -= count;
    }
    return NOWHERE;
}

Word set_extract(const Word *set, const Word *places, uint32_t words) {
    Word bits = 0;
    Word next = 1;
    for (uint32_t i = 0; i < words; i++)
        for (Word rest = places[i]; rest; rest &= rest - 1, next <<= 1)
            bits |= set[i] & rest & -rest ? next : 0;
    return bits;
}
