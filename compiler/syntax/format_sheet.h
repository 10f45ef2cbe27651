/* A file as the formatter sees it: tokens in rows and columns. */
#ifndef ABG_SYNTAX_FORMAT_SHEET_H
#define ABG_SYNTAX_FORMAT_SHEET_H

#include "compiler/syntax/token.h"

typedef struct {
    Span span; /* without the spaces at the end of a comment */
    TokenKind kind;
    uint32_t row; /* counts only the lines that hold something */
    uint32_t width, column, new_column;
    bool ends_value;       /* a keyword does not, though it may be spelt like a name */
    bool starts_statement; /* or a declaration or a clause */
    bool starts_type;      /* of a variable, after its indexes */
    bool is_set_brace, is_sign;
} Cell;

typedef struct {
    uint32_t first, end; /* its cells */
    uint32_t line;       /* its number in the file */
} Row;

typedef struct {
    Cell *cells;
    Row *rows;
    uint32_t cell_count, row_count;
} Sheet;

/* Returns the sheet of a file without mistakes, from its tokens, comments included, and its tree. */
Sheet sheet_read(Tokens tokens, const Node *file, Arena *arena);

/* Gives each cell its proper column. Doing so again would change nothing. */
void sheet_arrange(Sheet *sheet);

#endif
