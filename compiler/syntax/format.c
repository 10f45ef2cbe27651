#include "compiler/syntax/format.h"

#include <string.h>

#include "compiler/syntax/format_sheet.h"
#include "compiler/syntax/parse.h"

enum { MOST_BLANK_LINES = 2 };

static const char *line_end_of(const Source *source) {
    const char *first = strpbrk(source->text, "\r\n");
    if (!first || *first == '\n')
        return "\n";
    return first[1] == '\n' ? "\r\n" : "\r";
}

static void write_sheet(const Sheet *sheet, const char *line_end, Text *text) {
    for (const Row *row = sheet->rows; row && row < sheet->rows + sheet->row_count; row++) {
        const uint32_t blank_lines = row > sheet->rows ? row->line - row[-1].line - 1 : 0;
        for (uint32_t i = 0; i < blank_lines && i < MOST_BLANK_LINES; i++)
            text_add(text, line_end);
        uint32_t column = 0;
        for (const Cell *cell = sheet->cells + row->first; cell < sheet->cells + row->end; cell++) {
            for (; column < cell->column; column++)
                text_add_char(text, ' ');
            text_add_bytes(text, span_bytes(cell->span), span_length(cell->span));
            column += cell->width;
        }
        text_add(text, line_end);
    }
}

/* Returns whether the text has just the sheet's tokens and comments, on the same lines. */
static bool reads_alike(const Sheet *sheet, const Text *text, Arena *arena) {
    const Source source = {.path = "", .text = text_string(text), .length = text->length};
    Diagnostics diagnostics = {.arena = arena};
    const Tokens tokens = scan_source(&source, true, &diagnostics);
    if (diagnostics.count || tokens.count != sheet->cell_count)
        return false;
    for (uint32_t i = 0; i < tokens.count; i++) {
        const Token *token = &tokens.items[i];
        const Cell *cell = &sheet->cells[i];
        if (token->starts_line != (sheet->rows[cell->row].first == i) ||
            span_length(token->span) != span_length(cell->span) ||
            memcmp(span_bytes(token->span), span_bytes(cell->span), span_length(cell->span)) != 0)
            return false;
    }
    return true;
}

bool format_source(const Source *source, Diagnostics *diagnostics, Text *text) {
    const Node *file = parse_source(source, diagnostics);
    if (diagnostics->error_count)
        return false;
    Sheet sheet = sheet_read(scan_source(source, true, diagnostics), file, diagnostics->arena);
    sheet_arrange(&sheet);
    text_add_bytes(text, source->text, span_line((Span){.source = source}).start); /* a byte-order mark */
    write_sheet(&sheet, line_end_of(source), text);
    return !text->failed && reads_alike(&sheet, text, diagnostics->arena);
}
