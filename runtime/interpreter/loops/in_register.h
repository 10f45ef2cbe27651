/* The wide accumulator as a vector of WIDTH words, for dispatch.h. in_memory.h describes the macros. */
#ifndef ABG_INTERPRETER_LOOPS_IN_REGISTER_H
#define ABG_INTERPRETER_LOOPS_IN_REGISTER_H

typedef Word Wide __attribute__((vector_size(WIDTH * sizeof(Word))));
typedef Wide WideCell __attribute__((aligned(sizeof(Word)), may_alias));

#define WIDE_INITIAL ((Wide){0})
#define WIDE_GIVE_UP() wide = WIDE_INITIAL
#define WIDE_COMBINE(operand, formula)                                                                       \
    do {                                                                                                     \
        const Wide held = wide;                                                                              \
        const Wide given = *(const WideCell *)(operand);                                                     \
        (void)held;                                                                                          \
        wide = (formula);                                                                                    \
    } while (0)
#define WIDE_STORE(place) *(WideCell *)(place) = wide
#define WIDE_COPY(place, source) *(WideCell *)(place) = *(const WideCell *)(source)
#define WIDE_ANY() wide_any(wide)
#define WIDE_SINGLE(point) wide = wide_single(point)
#define WIDE_SHIFT(is_down, bits) wide = wide_shift(wide, is_down, bits)
#define WIDE_SLIDE(is_down, count) wide = wide_slide(wide, is_down, count)

#if defined(__clang__) || __GNUC__ >= 12
#define SHUFFLE(wide, ...) __builtin_shufflevector(wide, (Wide){0}, __VA_ARGS__)
#else
#define SHUFFLE(wide, ...) __builtin_shuffle(wide, (Wide){0}, (Wide){__VA_ARGS__})
#endif

#if WIDTH == 2
#define WORD_NUMBERS ((Wide){0, 1})
#define WORD_UP(wide) SHUFFLE(wide, 2, 0)
#define WORD_DOWN(wide) SHUFFLE(wide, 1, 2)
#else
#define WORD_NUMBERS ((Wide){0, 1, 2, 3})
#define WORD_UP(wide) SHUFFLE(wide, 4, 0, 1, 2)
#define WORD_DOWN(wide) SHUFFLE(wide, 1, 2, 3, 7)
#endif

INLINE Word wide_any(Wide wide) {
#if WIDTH == 2
    return (wide[0] | wide[1]) != 0;
#elif defined(__x86_64__)
    typedef long long Signed __attribute__((vector_size(sizeof(Wide))));
    return !__builtin_ia32_ptestz256((Signed)wide, (Signed)wide);
#else
    return (wide[0] | wide[1] | wide[2] | wide[3]) != 0;
#endif
}

INLINE Wide wide_single(Word point) {
    return (Wide)(WORD_NUMBERS == point / WORD_BITS) & (Word)1 << point % WORD_BITS;
}

INLINE Wide wide_shift(Wide wide, bool is_down, uint32_t bits) {
    if (is_down)
        return wide >> bits | WORD_DOWN(wide) << (WORD_BITS - bits);
    return wide << bits | WORD_UP(wide) >> (WORD_BITS - bits);
}

INLINE Wide wide_slide(Wide wide, bool is_down, uint32_t count) {
    for (; count; count--)
        wide = is_down ? WORD_DOWN(wide) : WORD_UP(wide);
    return wide;
}

#endif
