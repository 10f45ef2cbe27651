/* The letters that stand for pieces in pictures and records. */
#ifndef ABG_FORMATS_LETTERS_H
#define ABG_FORMATS_LETTERS_H

#include "runtime/ir/program.h"

enum { LETTER_SIZE = 32 };

typedef struct {
    char text[LETTER_SIZE];
} Letter;

/* Returns a piece's letter: upper case for the first side and lower case for the second, or each
 * side's half of "X/O". Where that leaves the two alike, the second side's ends in an apostrophe. A
 * neutral kind's is as declared, for any `side`. */
Letter letter_of(const Program *program, int kind, int side);

/* Returns the first kind whose letter, for the first side, is `letter`, or NO_INDEX. */
int letter_find_kind(const Program *program, const char *letter);

/* Finds the piece with the longest letter that `text` starts with. Returns that letter's length in
 * bytes, or 0 if there is none. */
size_t letter_match(const Program *program, const char *text, int *kind, int *side);

#endif
