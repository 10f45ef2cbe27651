#include "runtime/commands/picture.h"

#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "runtime/formats/encoding.h"

enum { USUAL_WIDTH = 100, LAYER_GAP = 3 };

static const char *const FAINT = "2";
static const char *const SIDE_COLOURS[SIDE_COUNT] = {"1;33", "1;36"};
static const char *const TINT_COLOURS[TINT_TOTAL] = {
    [TINT_PLAIN] = "1", [TINT_MAIN] = "1;32", [TINT_FRIEND] = "34", [TINT_ENEMY] = "31"};

typedef struct {
    const Diagram *diagram;
    Layout layout;
    const Label **labels;
    bool has_colour;
    size_t margin; /* for the rows' numbers */
    size_t pitch;  /* from one cell to the next */
    Text *text;
    Text word;
    size_t column;   /* where the text has got to, on its last line */
    bool is_gauging; /* nothing is written, but `column` advances */
} Painter;

Screen screen_of(FILE *stream) {
    Screen screen = {.width = USUAL_WIDTH};
    if (!isatty(fileno(stream)))
        return screen;
    struct winsize size;
    if (ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 && size.ws_col > 0)
        screen.width = size.ws_col;
    const char *refusal = getenv("NO_COLOR");
    screen.has_colour = !refusal || !*refusal;
    return screen;
}

/* Spaces are written only on the way to something, so no line ends in one. */
static void move_to(Painter *painter, size_t column) {
    for (; painter->column < column; painter->column++)
        text_add_char(painter->text, ' ');
}

static void end_line(Painter *painter) {
    text_add_char(painter->text, '\n');
    painter->column = 0;
}

static void paint(Painter *painter, const char *word, const char *colour) {
    painter->column += encoding_width(word);
    if (painter->is_gauging || !*word)
        return;
    if (painter->has_colour && colour)
        text_format(painter->text, "\033[%sm%s\033[0m", colour, word);
    else
        text_add(painter->text, word);
}

/* Paints what was gathered in `word`, and empties it. */
static void paint_word(Painter *painter, const char *colour) {
    paint(painter, text_string(&painter->word), colour);
    text_cut(&painter->word, 0);
}

static void paint_point(Painter *painter, Point point) {
    const Label *label = painter->labels[point];
    const int side = diagram_write_contents(painter->diagram, point, &painter->word);
    if (painter->word.length)
        paint_word(painter, side == NO_INDEX ? NULL : SIDE_COLOURS[side]);
    else if (diagram_is_obstacle(painter->diagram, point))
        paint(painter, "#", NULL);
    else if (!label)
        paint(painter, ".", FAINT);
    if (label)
        paint(painter, label->label, TINT_COLOURS[label->tint]);
}

/* Returns the width of what was painted while gauging, or `widest` if that is more. */
static size_t take_widest(Painter *painter, size_t widest) {
    const size_t width = painter->column;
    painter->column = 0;
    return width > widest ? width : widest;
}

static void gauge(Painter *painter) {
    const Layout *layout = &painter->layout;
    painter->is_gauging = true;
    if (layout->board->dimensions != 1)
        text_format(&painter->word, "%u ", layout->first_row + layout->rows - 1);
    paint_word(painter, NULL);
    painter->margin = take_widest(painter, 0);

    layout_write_column(layout, layout->columns - 1, &painter->word);
    paint_word(painter, NULL);
    size_t widest = take_widest(painter, 1);
    SET_FOR_EACH (point, layout->shown, layout->board->words) {
        paint_point(painter, point);
        widest = take_widest(painter, widest);
    }
    painter->pitch = widest + 1;
    if (layout->board->is_skewed)
        painter->pitch += painter->pitch % 2;
    painter->is_gauging = false;
}

/* Each row of hexagons lies half a cell to the right of the one below. */
static size_t row_indent(const Painter *painter, uint32_t row) {
    return painter->layout.board->is_skewed ? row * painter->pitch / 2 : 0;
}

static size_t layer_width(Painter *painter) {
    const Layout *layout = &painter->layout;
    layout_write_layer(layout, layout->layers - 1, &painter->word);
    const size_t title = painter->word.length;
    text_cut(&painter->word, 0);
    const size_t cells = row_indent(painter, layout->rows - 1) + layout->columns * painter->pitch - 1;
    return painter->margin + (cells > title ? cells : title) + LAYER_GAP;
}

static void paint_row(Painter *painter, uint32_t layer, uint32_t row, size_t left) {
    const Layout *layout = &painter->layout;
    left += row_indent(painter, row);
    if (painter->margin) {
        move_to(painter, left);
        text_format(&painter->word, "%*u", (int)painter->margin - 1, layout->first_row + row);
        paint_word(painter, FAINT);
    }
    for (uint32_t column = 0; column < layout->columns; column++) {
        const Point point = layout_point(layout, layer, row, column);
        if (point == NOWHERE)
            continue;
        move_to(painter, left + painter->margin + column * painter->pitch);
        paint_point(painter, point);
    }
}

static void paint_column_names(Painter *painter, size_t left) {
    left += painter->margin - (painter->margin ? row_indent(painter, 1) > 0 : 0);
    for (uint32_t column = 0; column < painter->layout.columns; column++) {
        move_to(painter, left + column * painter->pitch);
        layout_write_column(&painter->layout, column, &painter->word);
        paint_word(painter, FAINT);
    }
}

/* Paints `count` layers side by side. */
static void paint_band(Painter *painter, uint32_t first, uint32_t count, size_t width) {
    const Layout *layout = &painter->layout;
    if (layout->layers > 1) {
        for (uint32_t index = 0; index < count; index++) {
            move_to(painter, index * width + painter->margin);
            layout_write_layer(layout, first + index, &painter->word);
            paint_word(painter, NULL);
        }
        end_line(painter);
    }
    for (uint32_t row = layout->rows; row-- > 0;) {
        for (uint32_t index = 0; index < count; index++)
            paint_row(painter, first + index, row, index * width);
        end_line(painter);
    }
    for (uint32_t index = 0; index < count; index++)
        paint_column_names(painter, index * width);
    end_line(painter);
}

static void paint_layers(Painter *painter, uint32_t screen_width) {
    const Layout *layout = &painter->layout;
    gauge(painter);
    const size_t width = layer_width(painter);
    const uint32_t fitting = (uint32_t)((screen_width + LAYER_GAP) / width);
    /* In four dimensions each value of w starts a band of its own. */
    const uint32_t group = layout->board->dimensions > 2 ? layout->board->extent[2] : 1;
    for (uint32_t first = 0; first < layout->layers;) {
        uint32_t count = group - first % group;
        if (count > fitting)
            count = fitting ? fitting : 1;
        if (first > 0)
            end_line(painter);
        paint_band(painter, first, count, width);
        first += count;
    }
}

static void paint_list(Painter *painter) {
    const Board *board = painter->layout.board;
    size_t widest = 0;
    for (uint32_t slot = 0; slot < board->slots; slot++) {
        const size_t width = encoding_width(board->names[slot]);
        widest = width > widest ? width : widest;
    }
    for (uint32_t slot = 0; slot < board->slots; slot++) {
        paint(painter, board->names[slot], FAINT);
        move_to(painter, widest + 2);
        paint_point(painter, (Point)slot);
        end_line(painter);
    }
}

void picture_write(const Diagram *diagram, Screen screen, Text *text) {
    Arena arena = {0};
    Painter painter = {.diagram = diagram, .has_colour = screen.has_colour, .text = text};
    painter.labels = diagram_labels_by_point(diagram, &arena);
    if (!painter.labels || !layout_make(diagram, &arena, &painter.layout))
        text->failed = true;
    else if (painter.layout.layers > 0)
        paint_layers(&painter, screen.width);
    else
        paint_list(&painter);
    text->failed |= painter.word.failed;
    text_free(&painter.word);
    arena_free(&arena);
}
