#include "compiler/syntax/format_sheet.h"

#include <string.h>

#include "compiler/syntax/character.h"

/* Returns the first cell that starts at this offset or later. */
static Cell *cell_from(const Sheet *sheet, uint32_t offset) {
    uint32_t low = 0;
    for (uint32_t high = sheet->cell_count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (sheet->cells[middle].span.start < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return &sheet->cells[low];
}

/* A node's span may take in parentheses, and comments between them. */
static Cell *first_of_kind(Cell *cell, TokenKind kind) {
    while (cell->kind != kind)
        cell++;
    return cell;
}

static void mark_set(const Sheet *sheet, const Node *set) {
    first_of_kind(cell_from(sheet, set->span.start), TOKEN_OPEN_CURLY)->is_set_brace = true;
    Cell *closer = cell_from(sheet, set->span.end) - 1;
    while (closer->kind != TOKEN_CLOSE_CURLY)
        closer--;
    closer->is_set_brace = true;
}

static void mark_type(const Sheet *sheet, const Node *variable) {
    Cell *cell = cell_from(sheet, variable->domain->span.start);
    while (cell[-1].kind == TOKEN_OPEN_ROUND)
        cell--;
    cell->starts_type = true;
}

static void mark_roles(const Node *node, void *context) {
    const Sheet *sheet = context;
    node_visit_children(node, mark_roles, context);
    Cell *first = cell_from(sheet, node->span.start);
    switch (node->kind) {
    case NODE_NAME: first->ends_value = true; break;
    case NODE_CLAUSE: first->ends_value = false; break;
    case NODE_SET: mark_set(sheet, node); break;
    case NODE_VARIABLE: mark_type(sheet, node); break;
    case NODE_UNARY:
        if (node->operation == OPERATION_NEGATE)
            first_of_kind(first, TOKEN_MINUS)->is_sign = true;
        break;
    case NODE_FILE:
    case NODE_BLOCK:
    case NODE_MAPPING:
    case NODE_REDUCIBLE:
    case NODE_PIECE:
    case NODE_BOARD:
    case NODE_DISPLAY:
    case NODE_TEST:
        for (uint32_t i = 0; i < node->items.count; i++)
            cell_from(sheet, node->items.items[i]->span.start)->starts_statement = true;
        break;
    default: break;
    }
}

static Cell cell_of(const Token *token) {
    Cell cell = {
        .span = token->span,
        .kind = token->kind,
        .ends_value = token_is_literal(token->kind) || token_is_closer(token->kind),
    };
    while (strchr(" \t", cell.span.source->text[cell.span.end - 1]))
        cell.span.end--;
    cell.width = span_width(cell.span);
    return cell;
}

/* Moves a place in the file over the white space between two tokens. */
static void cross_gap(Span gap, uint32_t *line, uint32_t *column) {
    for (const char *byte = span_bytes(gap); byte < span_bytes(gap) + span_length(gap); byte++) {
        if (*byte == '\n' || (*byte == '\r' && byte[1] != '\n')) {
            ++*line;
            *column = 0;
        } else if (*byte == '\t') {
            *column += TAB_WIDTH - *column % TAB_WIDTH;
        } else if (*byte == ' ') {
            ++*column;
        }
    }
}

Sheet sheet_read(Tokens tokens, const Node *file, Arena *arena) {
    Sheet sheet = {.cells = ARENA_ARRAY(arena, Cell, tokens.count + 1), .cell_count = tokens.count};
    uint32_t line = 1;
    uint32_t column = 0;
    for (uint32_t i = 0; i < tokens.count; i++) {
        Cell *cell = &sheet.cells[i];
        *cell = cell_of(&tokens.items[i]);
        cross_gap((Span){file->span.source, i ? cell[-1].span.end : 0, cell->span.start}, &line, &column);
        if (i == 0 || tokens.items[i].starts_line)
            ARENA_APPEND(arena, sheet.rows, sheet.row_count, (Row){.first = i, .line = line});
        cell->row = sheet.row_count - 1;
        cell->column = column;
        sheet.rows[cell->row].end = i + 1;
        column += cell->width;
    }
    mark_roles(file, &sheet);
    return sheet;
}
