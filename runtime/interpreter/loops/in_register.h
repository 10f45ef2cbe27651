/* The wide accumulator as vectors that make up WIDTH words, for dispatch.h. Every loop here is unrolled,
 * so that the vectors stay in registers. in_memory.h describes the macros. */
#ifndef ABG_INTERPRETER_LOOPS_IN_REGISTER_H
#define ABG_INTERPRETER_LOOPS_IN_REGISTER_H

#if defined(__clang__) || __GNUC__ >= 12
#define SHUFFLE(low, high, ...) __builtin_shufflevector(low, high, __VA_ARGS__)
#else
#define SHUFFLE(low, high, ...) __builtin_shuffle(low, high, (Part){__VA_ARGS__})
#endif

/* WORDS_BELOW gives the word below each of a part's, and WORDS_ABOVE the word above. */
#if WIDTH % 4 == 0
typedef Word Part __attribute__((vector_size(4 * sizeof(Word))));
#define WORD_NUMBERS ((Part){0, 1, 2, 3})
#define WORDS_BELOW(lower, part) SHUFFLE(part, lower, 7, 0, 1, 2)
#define WORDS_ABOVE(part, higher) SHUFFLE(part, higher, 1, 2, 3, 4)
#elif WIDTH % 2 == 0
typedef Word Part __attribute__((vector_size(2 * sizeof(Word))));
#define WORD_NUMBERS ((Part){0, 1})
#define WORDS_BELOW(lower, part) SHUFFLE(lower, part, 1, 2)
#define WORDS_ABOVE(part, higher) SHUFFLE(part, higher, 1, 2)
#else
typedef Word Part __attribute__((vector_size(sizeof(Word))));
#define WORD_NUMBERS ((Part){0})
#define WORDS_BELOW(lower, part) (lower)
#define WORDS_ABOVE(part, higher) (higher)
#endif

enum { PART_WORDS = sizeof(Part) / sizeof(Word), PART_COUNT = WIDTH / PART_WORDS };

typedef Part StoredPart __attribute__((aligned(sizeof(Word)), may_alias));
typedef struct {
    Part parts[PART_COUNT];
} Wide;

#define FOR_EACH_PART(i) _Pragma("GCC unroll 4") for (uint32_t i = 0; (i) < PART_COUNT; (i)++)

#define WIDE_INITIAL ((Wide){0})
#define WIDE_GIVE_UP() wide = WIDE_INITIAL
#define WIDE_LOAD(source) wide = wide_load(source)
#define WIDE_COMBINE(action, operand) wide = wide_combine(action, wide, wide_load(operand))
#define WIDE_STORE(place) wide_store(place, wide)
#define WIDE_COPY(place, source) wide_store(place, wide_load(source))
#define WIDE_ANY() wide_any(wide)
#define WIDE_SINGLE(point) wide = wide_single(point)
#define WIDE_SHIFT(is_down, bits) wide = wide_shift(wide, is_down, bits)
#define WIDE_SLIDE(is_down, count) wide = wide_slide(wide, is_down, count)

INLINE Wide wide_load(const Word *source) {
    Wide wide;
    FOR_EACH_PART (i)
        wide.parts[i] = ((const StoredPart *)source)[i];
    return wide;
}

INLINE void wide_store(Word *place, Wide wide) {
    FOR_EACH_PART (i)
        ((StoredPart *)place)[i] = wide.parts[i];
}

INLINE Wide wide_combine(Action action, Wide wide, Wide given) {
    FOR_EACH_PART (i)
        wide.parts[i] = COMBINED(action, wide.parts[i], given.parts[i]);
    return wide;
}

INLINE Word wide_any(Wide wide) {
    Part all = {0};
    FOR_EACH_PART (i)
        all |= wide.parts[i];
#if WIDTH % 4 == 0 && defined(__x86_64__)
    typedef long long Signed __attribute__((vector_size(sizeof(Part))));
    return !__builtin_ia32_ptestz256((Signed)all, (Signed)all);
#else
    Word any = 0;
    for (int i = 0; i < PART_WORDS; i++)
        any |= all[i];
    return any != 0;
#endif
}

INLINE Wide wide_single(Word point) {
    Wide wide;
    FOR_EACH_PART (i)
        wide.parts[i] = (Part)(WORD_NUMBERS + i * PART_WORDS == point / WORD_BITS) & (Word)1
                                                                                         << point % WORD_BITS;
    return wide;
}

INLINE Wide word_up(Wide wide) {
    Wide moved;
    FOR_EACH_PART (i)
        moved.parts[i] = WORDS_BELOW(i ? wide.parts[i - 1] : (Part){0}, wide.parts[i]);
    return moved;
}

INLINE Wide word_down(Wide wide) {
    Wide moved;
    FOR_EACH_PART (i)
        moved.parts[i] = WORDS_ABOVE(wide.parts[i], i + 1 < PART_COUNT ? wide.parts[i + 1] : (Part){0});
    return moved;
}

/* Returns each word of `high` moved up by `bits`, with the top bits of that word of `low` coming in. */
INLINE Wide funnel(Wide high, Wide low, uint32_t bits) {
    FOR_EACH_PART (i)
        high.parts[i] = high.parts[i] << bits | low.parts[i] >> (WORD_BITS - bits);
    return high;
}

INLINE Wide wide_shift(Wide wide, bool is_down, uint32_t bits) {
    return is_down ? funnel(word_down(wide), wide, WORD_BITS - bits) : funnel(wide, word_up(wide), bits);
}

INLINE Wide wide_slide(Wide wide, bool is_down, uint32_t count) {
    for (; count; count--)
        wide = is_down ? word_down(wide) : word_up(wide);
    return wide;
}

#endif
