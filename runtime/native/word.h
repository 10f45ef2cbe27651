/* Code for operations on single words, as numbers and as bits. */
#ifndef ABG_NATIVE_WORD_H
#define ABG_NATIVE_WORD_H

#include "runtime/native/emit.h"

/* Returns what meaning_of_arithmetic() gives. Unused operands may be NULL. */
Value word_arithmetic(const Emitter *emitter, Opcode opcode, Value a, Value b, Value c);

/* Returns the number of bits set. */
Value word_count(const Emitter *emitter, Value word);

/* Returns the position of the lowest bit set, or 64 if there is none. */
Value word_first(const Emitter *emitter, Value word);

/* Returns the position of the set bit with `index` set bits below it; any number if there is none. */
Value word_nth(const Emitter *emitter, Value word, Value index);

/* Returns bit `position` % 64 of `word` as 0 or 1; or 0 if `position` lies outside a set. */
Value word_member(const Emitter *emitter, Value word, Value position);

/* Returns a word with bit `position` % 64 alone; or 0 if `position` lies outside a set. */
Value word_single(const Emitter *emitter, Value position);

/* Returns which word of a set holds `position`; or 0 if it lies outside. */
Value word_index(const Emitter *emitter, Value position);

/* Returns a vector of `count` words, each of them `word`. */
Value word_spread(const Emitter *emitter, Value word, uint32_t count);

/* Returns the union, intersection or difference of two words, or of two vectors of words. */
Value word_combine(const Emitter *emitter, Opcode opcode, Value left, Value right);

/* Returns `high` moved up by `bits`, from 0 to 63, with the top of `low` coming in. Both are words, or
 * vectors of words. */
Value word_funnel(const Emitter *emitter, Value high, Value low, uint32_t bits);

/* Returns the word that holds only the member with `index` members below it, or 0; any index is allowed. */
Value word_pick(const Emitter *emitter, Value word, Value index);

/* Returns the bits of `word` at the members of `places`, packed from bit 0. */
Value word_extract(const Emitter *emitter, Value word, Value places);

#endif
