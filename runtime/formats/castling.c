#include "runtime/formats/castling.h"

#include <ctype.h>

#include "runtime/formats/binding.h"
#include "runtime/formats/letters.h"

/* One side's first row. */
typedef struct {
    const Program *program;
    const State *state;
    int side;
    int rook;
    int64_t king_column; /* 0 if the king is not on the row */
} HomeRow;

static Point home_point(const HomeRow *row, int64_t column) {
    const Board *board = &row->program->board;
    return binding_point(board, column, row->side == 0 ? 1 : board->extent[1]);
}

static bool holds(const HomeRow *row, int64_t column, int wanted) {
    int kind = NO_INDEX;
    int side = NO_INDEX;
    return state_piece_at(row->program, row->state, home_point(row, column), &kind, &side) &&
           kind == wanted && side == row->side;
}

static HomeRow home_row(const Program *program, const State *state, int side) {
    HomeRow row = {program, state, side, letter_find_kind(program, "R"), 0};
    const int king = letter_find_kind(program, "K");
    for (int64_t column = 1; column <= program->board.extent[0]; column++)
        if (holds(&row, column, king))
            row.king_column = column;
    return row;
}

/* Returns the column of the rook that a lower-case letter gives the right to, or 0. */
static int64_t rook_column(const HomeRow *row, int letter) {
    if (!row->king_column)
        return 0;
    if (letter != 'k' && letter != 'q')
        return holds(row, letter - 'a' + 1, row->rook) ? letter - 'a' + 1 : 0;
    const int64_t inwards = letter == 'k' ? -1 : 1;
    const int64_t edge = letter == 'k' ? row->program->board.extent[0] : 1;
    for (int64_t column = edge; column != row->king_column; column += inwards)
        if (holds(row, column, row->rook))
            return column;
    return 0;
}

bool castling_read(const Program *program, const char *rights, size_t length, State *state, Error *error) {
    const Field *field = binding_set(program, "castling");
    if (field)
        set_clear(state_writable_set(state, field, 0), program->board.words);
    for (size_t index = 0; index < length; index++) {
        const int letter = tolower((unsigned char)rights[index]);
        const bool is_column = letter >= 'a' && letter <= 'z' && letter - 'a' < (int)program->board.extent[0];
        if (letter == '-')
            continue;
        if (letter != 'k' && letter != 'q' && !is_column)
            return error_set(error, ERROR_INPUT,
                             "the castling field is made of KQkq and column letters, or is `-`; not `%.*s`",
                             (int)length, rights);
        const HomeRow row = home_row(program, state, letter == rights[index]);
        const int64_t column = rook_column(&row, letter);
        if (field && column)
            set_add(state_writable_set(state, field, 0), home_point(&row, column));
    }
    return true;
}

static void write_rights(const HomeRow *row, const Word *rights, Text *text) {
    const Board *board = &row->program->board;
    for (int64_t column = board->extent[0]; row->king_column && column > 0; column--) {
        if (!set_has(rights, home_point(row, column), board->words) || !holds(row, column, row->rook))
            continue;
        const int wing = column > row->king_column ? 'k' : 'q';
        const int letter = rook_column(row, wing) == column ? wing : (int)('a' + column - 1);
        text_add_char(text, (char)(row->side == 0 ? toupper(letter) : letter));
    }
}

void castling_write(const Program *program, const State *state, Text *text) {
    const Field *field = binding_set(program, "castling");
    const size_t start = text->length;
    for (int side = 0; field && side < SIDE_COUNT; side++) {
        const HomeRow row = home_row(program, state, side);
        write_rights(&row, state_set(state, field, 0), text);
    }
    if (text->length == start)
        text_add_char(text, '-');
}
