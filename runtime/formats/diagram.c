#include "runtime/formats/diagram.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

#include "runtime/formats/letters.h"

enum { WIDEST_WITHOUT_CLOSE_UP = 20, CLOSE_UP_MARGIN = 2 };

static bool allocate_cells(Layout *layout, Arena *arena) {
    const size_t count = (size_t)layout->layers * layout->rows * layout->columns;
    layout->points = ARENA_ARRAY(arena, Point, count);
    for (size_t cell = 0; layout->points && cell < count; cell++)
        layout->points[cell] = NOWHERE;
    return layout->points != NULL;
}

static uint32_t extent_of(const Board *board, uint32_t axis) {
    return axis < board->dimensions ? board->extent[axis] : 1;
}

/* The coordinates, from 0, that are shown along one axis. */
typedef struct {
    uint32_t first, count;
} Window;

static Window window_along(const Diagram *diagram, uint32_t axis) {
    const Board *board = &diagram->program->board;
    const int32_t extent = (int32_t)extent_of(board, axis);
    if (!diagram->is_close_up || diagram->label_count == 0 || extent <= WIDEST_WITHOUT_CLOSE_UP)
        return (Window){0, (uint32_t)extent};
    int32_t low = extent;
    int32_t high = 1;
    for (size_t index = 0; index < diagram->label_count; index++) {
        const int32_t place = board_coordinate(board, diagram->labels[index].point, axis);
        low = place - CLOSE_UP_MARGIN < low ? place - CLOSE_UP_MARGIN : low;
        high = place + CLOSE_UP_MARGIN > high ? place + CLOSE_UP_MARGIN : high;
    }
    low = low > 1 ? low : 1;
    high = high < extent ? high : extent;
    return (Window){(uint32_t)low - 1, (uint32_t)(high - low + 1)};
}

static bool lay_out_lattice(const Diagram *diagram, Arena *arena, Layout *layout) {
    const Board *board = layout->board;
    const Window windows[MAX_DIMENSIONS] = {window_along(diagram, 0),
                                            window_along(diagram, 1),
                                            {0, extent_of(board, 2)},
                                            {0, extent_of(board, 3)}};
    layout->columns = windows[0].count;
    layout->rows = windows[1].count;
    layout->layers = windows[2].count * windows[3].count;
    layout->left = windows[0].first;
    layout->first_row = windows[1].first + 1;
    Word *shown = ARENA_ARRAY(arena, Word, board->words);
    if (!shown || !allocate_cells(layout, arena))
        return false;
    layout->shown = shown;
    SET_FOR_EACH (point, board->points, board->words) {
        size_t cell = 0;
        bool is_shown = true;
        for (uint32_t axis = board->dimensions; axis-- > 0;) {
            const uint32_t place = (uint32_t)board_coordinate(board, point, axis) - 1 - windows[axis].first;
            is_shown &= place < windows[axis].count;
            cell = cell * windows[axis].count + place;
        }
        if (!is_shown)
            continue;
        layout->points[cell] = point;
        set_add(shown, point);
    }
    return true;
}

/* Returns the number in a name such as `d7`, or NO_INDEX for any other name. */
static int row_in_name(const char *name) {
    if (!islower((unsigned char)name[0]))
        return NO_INDEX;
    const size_t digits = strspn(name + 1, "0123456789");
    const bool is_plain = digits == 1 || (digits == 2 && name[1] != '0');
    return is_plain && !name[1 + digits] ? (int)strtol(name + 1, NULL, 10) : NO_INDEX;
}

static bool lay_out_graph(const Board *board, Arena *arena, Layout *layout) {
    int left = 'z';
    int right = 'a';
    int bottom = INT32_MAX;
    int top = 0;
    for (uint32_t slot = 0; slot < board->slots; slot++) {
        const int row = row_in_name(board->names[slot]);
        const int column = (unsigned char)board->names[slot][0];
        if (row == NO_INDEX)
            return true;
        left = column < left ? column : left;
        right = column > right ? column : right;
        bottom = row < bottom ? row : bottom;
        top = row > top ? row : top;
    }
    layout->columns = (uint32_t)(right - left + 1);
    layout->rows = (uint32_t)(top - bottom + 1);
    layout->layers = 1;
    layout->first_row = (uint32_t)bottom;
    layout->first_column = (char)left;
    if (!allocate_cells(layout, arena))
        return false;
    for (uint32_t slot = 0; slot < board->slots; slot++) {
        const char *name = board->names[slot];
        const size_t row = (size_t)(row_in_name(name) - bottom);
        layout->points[row * layout->columns + (size_t)(name[0] - left)] = (Point)slot;
    }
    return true;
}

static bool letters_columns(const Program *program) {
    for (uint32_t index = 0; index < program->hint_count; index++)
        if (strcmp(program->hints[index].word, "columns") == 0)
            return false;
    return program->board.naming == NAMING_LETTERS;
}

bool layout_make(const Diagram *diagram, Arena *arena, Layout *layout) {
    const Board *board = &diagram->program->board;
    *layout = (Layout){
        .board = board, .letters_columns = letters_columns(diagram->program), .shown = board->points};
    if (board->shape == BOARD_LATTICE)
        return lay_out_lattice(diagram, arena, layout);
    return board->slots == 0 || lay_out_graph(board, arena, layout);
}

void layout_write_column(const Layout *layout, uint32_t column, Text *text) {
    if (layout->board->shape == BOARD_GRAPH)
        text_add_char(text, (char)(layout->first_column + (int)column));
    else if (layout->letters_columns)
        board_write_column(layout->board, (int32_t)(layout->left + column) + 1, text);
    else
        text_format(text, "%u", layout->left + column + 1);
}

void layout_write_layer(const Layout *layout, uint32_t layer, Text *text) {
    const Board *board = layout->board;
    if (layout->layers == 1)
        return;
    text_format(text, "z=%u", layer % board->extent[2] + 1);
    if (board->dimensions > 3)
        text_format(text, " w=%u", layer / board->extent[2] + 1);
}

bool diagram_is_obstacle(const Diagram *diagram, Point point) {
    const Board *board = &diagram->program->board;
    return set_has(board->obstacles, point, board->words) ||
           (diagram->obstacles && set_has(diagram->obstacles, point, board->words));
}

const Label **diagram_labels_by_point(const Diagram *diagram, Arena *arena) {
    const uint32_t slots = diagram->program->board.slots;
    const Label **labels = ARENA_ARRAY(arena, const Label *, slots + 1);
    for (size_t index = diagram->label_count; labels && index-- > 0;)
        if ((uint32_t)diagram->labels[index].point < slots)
            labels[diagram->labels[index].point] = &diagram->labels[index];
    return labels;
}

static void write_counter(const Program *program, const State *state, Point point, Text *text) {
    for (uint32_t index = 0; index < program->field_count; index++) {
        const Field *field = &program->fields[index];
        if (field->role != FIELD_VARIABLE || field->domain.type != DOMAIN_INT || field->rank != 1 ||
            field->indexes[0].type != DOMAIN_POINT)
            continue;
        const int64_t element = point - field->indexes[0].low;
        if (element >= 0 && element < field->length)
            text_format(text, "%" PRId64, state_integer(state, field, (uint32_t)element));
        return;
    }
}

static uint32_t count_pieces(const Program *program, const State *state, const Field *field, Point point) {
    if (field->role == FIELD_PIECES)
        return set_has(state_set(state, field, 0), point, program->board.words);
    uint32_t count = 0;
    for (uint32_t unit = 0; unit < field->length; unit++)
        count += state_integer(state, field, unit) == point;
    return count;
}

int diagram_write_contents(const Diagram *diagram, Point point, Text *text) {
    const Program *program = diagram->program;
    if (!diagram->state)
        return NO_INDEX;
    if (program->kind_count == 0)
        write_counter(program, diagram->state, point, text);
    bool is_present[SIDE_COUNT] = {false};
    for (int side = 0; side < SIDE_COUNT; side++) {
        for (int kind = 0; kind < (int)program->kind_count; kind++) {
            const Kind *piece = &program->kinds[kind];
            const Field *field = &program->fields[piece->fields[side]];
            const uint32_t count = count_pieces(program, diagram->state, field, point);
            if (count == 0 || (piece->is_neutral && side > 0))
                continue;
            if (count > 1)
                text_format(text, "%u", count);
            text_add(text, letter_of(program, kind, side).text);
            is_present[side] |= !piece->is_neutral;
        }
    }
    return is_present[0] == is_present[1] ? NO_INDEX : is_present[1];
}
