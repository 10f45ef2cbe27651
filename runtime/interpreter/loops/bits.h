/* Operations on sets in memory, for dispatch.h. They are inlined so that they use the loop's width and
 * its processor's instructions. */
#ifndef ABG_INTERPRETER_LOOPS_BITS_H
#define ABG_INTERPRETER_LOOPS_BITS_H

#include "runtime/interpreter/host.h"

INLINE Word lowest_member(Word set) {
    return (Word)__builtin_ctzll(set);
}

INLINE Word member_count(Word set) {
    return (Word)__builtin_popcountll(set);
}

/* Has no branch, since a game's conditions are hard to predict. */
INLINE Word choose(Word condition, Word chosen, Word other) {
    return other ^ ((chosen ^ other) & -(Word)(condition != 0));
}

INLINE Word word_has(Word set, Word point) {
    return set >> point % WORD_BITS & (point < WORD_BITS);
}

#if defined(SEQUENCES) && defined(__x86_64__)
INLINE Word word_pick(Word set, Word index) {
    return __builtin_ia32_pdep_di((Word)(index < WORD_BITS) << index % WORD_BITS, set);
}

INLINE Word word_extract(Word set, Word places) {
    return __builtin_ia32_pext_di(set, places);
}
#else
INLINE Word word_pick(Word set, Word index) {
    for (; set && index; index--)
        set &= set - 1;
    return set & -set;
}

INLINE Word word_extract(Word set, Word places) {
    return set_extract(&set, &places, 1);
}
#endif

INLINE Word word_first(Word set) {
    return set ? lowest_member(set) : (Word)NOWHERE;
}

INLINE Word word_nth(Word set, Word index) {
    return word_first(word_pick(set, index));
}

INLINE Word lookup(const Table *table, Word index) {
    return index < table->length ? table->entries[index] : 0;
}

INLINE Word word_image(const Table *table, Word set) {
    Word image = 0;
    for (; set; set &= set - 1)
        image |= lookup(table, lowest_member(set));
    return image;
}

INLINE Word element_address(const Field *field, Word index, Word otherwise) {
    return index < field->length ? field->offset + index * field->size : otherwise;
}

INLINE void emit_group(Machine *machine, Word set, Word base, Word stride) {
    int64_t count = machine->move_count;
    const int64_t capacity = machine->move_capacity;
    Move *moves = machine->moves;
    for (; set; set &= set - 1, count++)
        if (count < capacity)
            moves[count] = (Move)(base + stride * lowest_member(set));
    machine->move_count = count;
}

INLINE void emit_wide_group(Machine *machine, const Word *set, Word base, Word stride, uint32_t words) {
    for (uint32_t i = 0; i < words; i++)
        emit_group(machine, set[i], base + stride * i * WORD_BITS, stride);
}

INLINE Word wide_count(const Word *set, uint32_t words) {
    Word count = 0;
#pragma GCC unroll 4
    for (uint32_t i = 0; i < words; i++)
        count += member_count(set[i]);
    return count;
}

INLINE Word wide_extract(const Word *set, const Word *places, uint32_t words) {
    Word bits = 0;
    Word filled = 0;
#pragma GCC unroll 4
    for (uint32_t i = 0; i < words; i++) {
        if (filled >= WORD_BITS)
            break;
        bits |= word_extract(set[i], places[i]) << filled;
        filled += member_count(places[i]);
    }
    return bits;
}

/* Finds the word with no branch, since the index is usually random. */
INLINE Word wide_nth(const Word *set, Word index, uint32_t words) {
    Word place = 0;
    Word passed = 0;
    Word total = 0;
#pragma GCC unroll 4
    for (uint32_t i = 0; i + 1 < words; i++) {
        const Word count = member_count(set[i]);
        total += count;
        place += index >= total;
        passed += count & -(Word)(index >= total);
    }
    const Word member = word_nth(set[place], index - passed);
    return member == (Word)NOWHERE ? member : place * WORD_BITS + member;
}

/* Returns the least member that is `from` or greater, or NOWHERE. */
INLINE Word wide_next(const Word *set, Word from, uint32_t words) {
    Word wanted = ~(Word)0 << from % WORD_BITS;
    for (Word i = from / WORD_BITS; i < words; i++) {
        if (set[i] & wanted)
            return i * WORD_BITS + lowest_member(set[i] & wanted);
        wanted = ~(Word)0;
    }
    return (Word)NOWHERE;
}

#endif
