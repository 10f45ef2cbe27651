/* Point sets of any width: arrays of `words` words, in which point p is bit p % 64 of word p / 64.
 * A result may be the same array as an operand. */
#ifndef ABG_BASE_SET_H
#define ABG_BASE_SET_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef uint64_t Word;
typedef int32_t Point;

enum { WORD_BITS = 64, NOWHERE = -1 };

/* Visits the members in rising order. */
#define SET_FOR_EACH(point, set, words)                                                                      \
    for (Point point = set_next(set, 0, words); (point) != NOWHERE;                                          \
         (point) = set_next(set, (point) + 1, words))

/* Returns whether `point`, which may be any number, is a member. */
static inline bool set_has(const Word *set, int64_t point, uint32_t words) {
    return (uint64_t)point < (uint64_t)words * WORD_BITS && (set[point / WORD_BITS] >> point % WORD_BITS & 1);
}

/* Add or remove a point, which must lie within the set's width. */
static inline void set_add(Word *set, Point point) {
    set[point / WORD_BITS] |= (Word)1 << point % WORD_BITS;
}
static inline void set_remove(Word *set, Point point) {
    set[point / WORD_BITS] &= ~((Word)1 << point % WORD_BITS);
}

/* Empty a set, or make it equal to another. */
static inline void set_clear(Word *set, uint32_t words) {
    memset(set, 0, words * sizeof(Word));
}
static inline void set_copy(Word *result, const Word *set, uint32_t words) {
    memmove(result, set, words * sizeof(Word));
}

/* The points in either set, in both, and in the first alone. */
void set_union(Word *result, const Word *left, const Word *right, uint32_t words);
void set_intersect(Word *result, const Word *left, const Word *right, uint32_t words);
void set_subtract(Word *result, const Word *left, const Word *right, uint32_t words);

/* Adds `distance`, of either sign, to each member. Those that leave the width drop out. */
void set_shift(Word *result, const Word *set, int64_t distance, uint32_t words);

/* Return whether the set has a member, equals another, or lies within another. */
bool set_any(const Word *set, uint32_t words);
bool set_equal(const Word *left, const Word *right, uint32_t words);
bool set_within(const Word *inner, const Word *outer, uint32_t words);

/* Returns the number of members. */
uint32_t set_count(const Word *set, uint32_t words);

/* Returns the least member that is `from` or greater, or NOWHERE. `from` is not negative. */
Point set_next(const Word *set, Point from, uint32_t words);

/* Returns the member that has `index` members below it, or NOWHERE. `index` may be any number. */
Point set_nth(const Word *set, int64_t index, uint32_t words);

/* Returns a bit for each of the first 64 members of `places`, set if `set` has it. */
Word set_extract(const Word *set, const Word *places, uint32_t words);

#endif
