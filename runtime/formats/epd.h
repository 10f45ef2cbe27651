/* Files of one position a line: EPD, and any other lines for the caller to read. */
#ifndef ABG_FORMATS_EPD_H
#define ABG_FORMATS_EPD_H

#include "runtime/base/arena.h"

/* `bm Kg7`, `id "Reti 1921"` or `D4 197281`. Operands that are one quoted string lose the quotes. */
typedef struct {
    const char *opcode, *operands;
} EpdOperation;

typedef struct {
    size_t number;    /* in the file, from 1 */
    const char *text; /* the whole line, trimmed */
    const char *fen;  /* for fen_read(); NULL if the line is no FEN, and then it has no operations */
    const EpdOperation *operations;
    size_t operation_count;
} EpdLine;

typedef struct {
    Arena arena; /* owns the lines */
    EpdLine *lines;
    size_t count;
} EpdFile;

/* Reads the lines that are neither blank nor a `#` comment. `file` starts as zero, and is released
 * with epd_free() whether or not this succeeds. */
bool epd_read_file(const char *path, EpdFile *file, Error *error);

/* Releases the lines and leaves an empty file. */
void epd_free(EpdFile *file);

/* Splits one line, which must outlive the result, into its FEN and operations. Fails only without
 * memory. */
bool epd_split(const char *text, Arena *arena, EpdLine *line, Error *error);

/* Returns the operands of the line's first operation with this opcode, or NULL. */
const char *epd_operands(const EpdLine *line, const char *opcode);

#endif
