/* The body of a .abgc file, which docs/ir.md describes. Each put_ function of the writer has a get_ function
 * in the reader that mirrors it. */
#ifndef ABG_IR_IMAGE_BODY_H
#define ABG_IR_IMAGE_BODY_H

#include "runtime/ir/program.h"

enum { DIGIT_BITS = 7, MORE_DIGITS = 1 << DIGIT_BITS };

/* Appends the body of a program, and of those within it. */
void image_body_write(const Program *program, Text *image);

/* Fills in a zeroed program, which is to be released in either case and is not yet verified. An ERROR_INPUT
 * says in a few words what is wrong with the bytes. */
bool image_body_read(Program *program, const unsigned char *bytes, size_t length, Error *error);

/* Returns whether an operand is stored with a bit that tells a constant from a register. */
static inline bool may_be_constant(OperandType type) {
    return type == OPERAND_INT || type == OPERAND_SET || type == OPERAND_FIXED;
}

/* Returns the words in a table. */
static inline size_t table_words(const Program *program, const Table *table) {
    return (size_t)table->length * (table->holds_sets ? program->board.words : 1);
}

#endif
