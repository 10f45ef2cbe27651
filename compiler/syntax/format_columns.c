/* The formatter's rules: the column in which each token belongs. */
#include <string.h>

#include "compiler/syntax/format_sheet.h"

/* Columns count as lined up between lines that lie at most NEIGHBOURS apart. */
enum { INDENT = 4, NEIGHBOURS = 3 };

/* The file, or a pair of brackets in it. */
typedef struct {
    uint32_t outer, inner;     /* the indentation of the closing bracket, and of what is inside */
    const Cell *statement;     /* the first cell of the present statement */
    uint32_t statement_indent; /* of the line on which that stands */
    bool is_block;
} Level;

static const Cell *row_start(const Sheet *sheet, uint32_t row) {
    return &sheet->cells[sheet->rows[row].first];
}

static uint32_t gap_before(const Cell *cell) {
    return cell->column - cell[-1].column - cell[-1].width;
}

/* Returns the row's cell that covers this column, or NULL. */
static const Cell *cell_over(const Sheet *sheet, uint32_t row, uint32_t column) {
    for (uint32_t low = sheet->rows[row].first, high = sheet->rows[row].end; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        const Cell *cell = &sheet->cells[middle];
        if (column < cell->column)
            high = middle;
        else if (column >= cell->column + cell->width)
            low = middle + 1;
        else
            return cell;
    }
    return NULL;
}

static bool hugs_contents(const Cell *bracket) {
    const bool is_brace = bracket->kind == TOKEN_OPEN_CURLY || bracket->kind == TOKEN_CLOSE_CURLY;
    return !is_brace || bracket->is_set_brace;
}

/* Returns the number of spaces that belong between a cell and the one before it on its line. */
static uint32_t usual_gap(const Cell *cell) {
    const Cell *before = cell - 1;
    if (cell->kind == TOKEN_COMMENT || cell->starts_type)
        return 1;
    if (before->is_sign)
        return cell->is_sign;
    if (token_is_opener(before->kind))
        return !hugs_contents(before) && !token_is_closer(cell->kind);
    if (token_is_closer(cell->kind))
        return !hugs_contents(cell);
    if (cell->kind == TOKEN_OPEN_ROUND || cell->kind == TOKEN_OPEN_SQUARE)
        return !before->ends_value;
    if (cell->kind == TOKEN_RANGE || before->kind == TOKEN_RANGE)
        return 0;
    return !token_is_between(cell->kind, TOKEN_DOT, TOKEN_SEMICOLON) && before->kind != TOKEN_DOT;
}

/* Unless two cells are alike, or equally far along their lines, they share a column only by chance. */
static bool correspond(const Sheet *sheet, const Cell *one, const Cell *other) {
    if (one - row_start(sheet, one->row) == other - row_start(sheet, other->row))
        return true;
    if (one->kind != other->kind)
        return false;
    return one->kind != TOKEN_NAME ||
           (span_length(one->span) == span_length(other->span) &&
            memcmp(span_bytes(one->span), span_bytes(other->span), span_length(one->span)) == 0);
}

/* Returns whether the cell, were it in this column, would line up with one in that row. */
static bool lines_up_at(const Sheet *sheet, const Cell *cell, uint32_t row, uint32_t column) {
    const bool is_number = cell->kind == TOKEN_NUMBER || (cell->is_sign && cell[1].kind == TOKEN_NUMBER);
    const uint32_t end = column + cell->width + (is_number && cell->is_sign ? cell[1].width : 0);
    const Cell *other = cell_over(sheet, row, end - 1);
    if (is_number && other && other->kind == TOKEN_NUMBER && other->column + other->width == end &&
        (usual_gap(cell) > 0 || other->column < column || other[-1].is_sign))
        return true;
    other = cell_over(sheet, row, column);
    return usual_gap(cell) > 0 && other && other->column == column && other != row_start(sheet, row) &&
           usual_gap(other) > 0 && gap_before(other) > 0 && correspond(sheet, cell, other);
}

static bool is_lined_up(const Sheet *sheet, const Cell *cell) {
    const uint32_t offset = cell->column - row_start(sheet, cell->row)->column;
    const uint32_t first = cell->row > NEIGHBOURS ? cell->row - NEIGHBOURS : 0;
    for (uint32_t row = first; row <= cell->row + NEIGHBOURS && row < sheet->row_count; row++) {
        if (row != cell->row && lines_up_at(sheet, cell, row, row_start(sheet, row)->column + offset))
            return true;
        if (row != cell->row && lines_up_at(sheet, cell, row, cell->column))
            return true;
    }
    return false;
}

static uint32_t larger(uint32_t left, uint32_t right) {
    return left > right ? left : right;
}

static uint32_t column_within_row(const Sheet *sheet, const Cell *cell) {
    const Cell *start = row_start(sheet, cell->row);
    const uint32_t usual = cell[-1].new_column + cell[-1].width + usual_gap(cell);
    const bool is_padded = gap_before(cell) > usual_gap(cell);
    if (is_padded && (cell->kind == TOKEN_COMMENT || is_lined_up(sheet, cell)))
        return larger(usual, start->new_column + cell->column - start->column);
    return usual;
}

/* Returns the new column that keeps a line under the cell above it, or 0 if there is none. An operator
 * at the start of the line may hang to the left. */
static uint32_t column_under(const Sheet *sheet, const Cell *cell, uint32_t row) {
    const Cell *above = cell_over(sheet, row, cell->column);
    if (above && above->column == cell->column)
        return above->new_column;
    if (!token_is_binary(cell->kind) || cell + 1 == sheet->cells + sheet->rows[cell->row].end)
        return 0;
    const uint32_t hang = cell[1].column - cell->column;
    above = cell_over(sheet, row, cell[1].column);
    return above && above->column == cell[1].column && above->new_column > hang ? above->new_column - hang
                                                                                : 0;
}

static uint32_t column_of_continuation(const Sheet *sheet, const Cell *cell, const Level *level) {
    const uint32_t usual = level->is_block ? level->statement_indent + INDENT : level->inner;
    const uint32_t under_previous = column_under(sheet, cell, cell->row - 1);
    const bool is_under_bracket = token_is_opener(cell[-1].kind);
    if (is_under_bracket || !level->statement)
        return usual;
    return larger(usual, under_previous ? under_previous : column_under(sheet, cell, level->statement->row));
}

static bool is_block_brace(const Cell *cell) {
    return !hugs_contents(cell);
}

/* `code` is the first cell from this one on that is no comment. */
static uint32_t column_of_row(const Sheet *sheet, const Cell *cell, const Cell *code, const Level *level) {
    const bool is_first = cell == sheet->cells;
    if (token_is_closer(cell->kind))
        return level->outer;
    if (!is_first && cell->kind == TOKEN_COMMENT && cell[-1].kind == TOKEN_COMMENT &&
        cell[-1].column == cell->column && sheet->rows[cell->row].line == sheet->rows[cell->row - 1].line + 1)
        return cell[-1].new_column;
    if (is_first || code->starts_statement || token_is_closer(code->kind) || code->kind == TOKEN_EOF ||
        code->kind == TOKEN_SEMICOLON || (level->is_block && !level->statement))
        return level->inner;
    const bool follows_block = cell[-1].kind == TOKEN_CLOSE_CURLY && is_block_brace(cell - 1);
    if (level->is_block && ((code->kind == TOKEN_OPEN_CURLY && is_block_brace(code)) || follows_block))
        return level->statement_indent;
    return column_of_continuation(sheet, cell, level);
}

static Level level_within(const Sheet *sheet, const Cell *opener, const Level *around) {
    const Cell *start = row_start(sheet, opener->row);
    const bool is_block = opener->kind == TOKEN_OPEN_CURLY && is_block_brace(opener);
    const uint32_t outer = is_block && start->kind != TOKEN_DO ? around->statement_indent : start->new_column;
    return (Level){
        .outer = outer,
        .inner = outer + INDENT,
        .statement = is_block ? NULL : opener,
        .statement_indent = outer,
        .is_block = is_block,
    };
}

/* Works out each `new_column` from the `column`s. */
static void arrange_once(Sheet *sheet) {
    Level levels[MAX_NESTING + 1] = {{.is_block = true}};
    Level *level = levels;
    const Cell *code = sheet->cells;
    for (Cell *cell = sheet->cells; cell < sheet->cells + sheet->cell_count; cell++) {
        while (code < cell || code->kind == TOKEN_COMMENT)
            code++;
        const Cell *start = row_start(sheet, cell->row);
        cell->new_column =
            cell == start ? column_of_row(sheet, cell, code, level) : column_within_row(sheet, cell);
        if (cell->starts_statement) {
            level->statement = cell;
            level->statement_indent = start->new_column;
        }
        if (token_is_opener(cell->kind)) {
            level[1] = level_within(sheet, cell, level);
            level++;
        } else if (token_is_closer(cell->kind)) {
            level--;
        }
    }
}

/* Mending one line can leave its neighbour lined up with nothing, so the rules run until all is still.
 * Padding is only ever dropped, never made, so that comes soon. */
void sheet_arrange(Sheet *sheet) {
    enum { MOST_ROUNDS = 64 };
    bool has_moved = true;
    for (int round = 0; has_moved && round < MOST_ROUNDS; round++) {
        arrange_once(sheet);
        has_moved = false;
        for (Cell *cell = sheet->cells; cell < sheet->cells + sheet->cell_count; cell++) {
            has_moved |= cell->column != cell->new_column;
            cell->column = cell->new_column;
        }
    }
}
