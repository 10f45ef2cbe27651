/* The wide accumulator as an array of any width, for dispatch.h. */
#ifndef ABG_INTERPRETER_LOOPS_IN_MEMORY_H
#define ABG_INTERPRETER_LOOPS_IN_MEMORY_H

typedef Word *Wide;

#define WIDE_INITIAL interpreter->accumulator

/* Says that its value is no longer needed. */
#define WIDE_GIVE_UP()

/* These do what the actions of their names do, and WIDE_COMBINE any that COMBINED knows. */
#define WIDE_LOAD(source) wide_copy(wide, source, words)
#define WIDE_COMBINE(action, operand) wide_combine(action, wide, operand, words)
#define WIDE_STORE(place) wide_copy(place, wide, words)
#define WIDE_COPY(place, source) wide_copy(place, source, words)
#define WIDE_ANY() set_any(wide, words)
#define WIDE_SINGLE(point) wide_single(wide, point, words)
#define WIDE_SHIFT(is_down, bits) wide_shift(wide, is_down, bits, words)
#define WIDE_SLIDE(is_down, count)                                                                           \
    set_shift(wide, wide, (int64_t)(count) * ((is_down) ? -WORD_BITS : WORD_BITS), words)

INLINE void wide_copy(Word *place, const Word *source, uint32_t words) {
    for (uint32_t i = 0; i < words; i++)
        place[i] = source[i];
}

INLINE void wide_combine(Action action, Wide wide, const Word *given, uint32_t words) {
    for (uint32_t i = 0; i < words; i++)
        wide[i] = COMBINED(action, wide[i], given[i]);
}

INLINE void wide_single(Wide wide, Word point, uint32_t words) {
    for (uint32_t i = 0; i < words; i++)
        wide[i] = (Word)(i == point / WORD_BITS) << point % WORD_BITS;
}

INLINE void wide_shift(Wide wide, bool is_down, uint32_t bits, uint32_t words) {
    Word carried = 0;
    if (is_down) {
        for (uint32_t i = words; i-- > 0;) {
            const Word held = wide[i];
            wide[i] = held >> bits | carried;
            carried = held << (WORD_BITS - bits);
        }
    } else {
        for (uint32_t i = 0; i < words; i++) {
            const Word held = wide[i];
            wide[i] = held << bits | carried;
            carried = held >> (WORD_BITS - bits);
        }
    }
}

#endif
