#include "runtime/formats/svg.h"

#include "runtime/base/file.h"
#include "runtime/formats/encoding.h"

/* Lengths are whole pixels, so that no locale can change how they are written. */
enum { CELL = 48, HALF = CELL / 2, HEXAGON_RISE = 42, PIECE_RADIUS = 17, LAYERS_ACROSS = 4, LIST_ACROSS = 8 };
enum {
    LABEL_LETTER = 8,
    CAPTION_SIZE = 13,
    CAPTION_PITCH = 18,
    CAPTION_LETTER = 7 /* about as wide as any */
};

static const char *const TINT_COLOURS[TINT_TOTAL] = {
    [TINT_PLAIN] = "#333333", [TINT_MAIN] = "#1a7f37", [TINT_FRIEND] = "#0b5fc4", [TINT_ENEMY] = "#c8262c"};

static const char *const SHADES[TINT_TOTAL] = {
    [TINT_PLAIN] = "#ffd966", [TINT_MAIN] = "#c5e8c9", [TINT_FRIEND] = "#c9def7", [TINT_ENEMY] = "#f7d0cc"};

typedef struct {
    long x, y;
} Spot;

typedef struct {
    const Diagram *diagram;
    const Board *board;
    Layout layout;
    Spot *centres; /* by slot */
    Spot size;
    Text *text;
    Text word;
} Canvas;

static void add_escaped(Text *text, const char *string) {
    Text printable = {0};
    encoding_add_printable(&printable, string, strlen(string));
    for (const char *next = text_string(&printable); *next; next++) {
        if (strchr("<>&\"", *next))
            text_format(text, "&#%d;", *next);
        else
            text_add_char(text, *next);
    }
    text->failed |= printable.failed;
    text_free(&printable);
}

/* Draws what was gathered in `word`, centred on the spot, and empties it. */
static void draw_word(Canvas *canvas, Spot spot, int size, const char *colour) {
    if (!canvas->word.length)
        return;
    text_format(canvas->text, "<text x=\"%ld\" y=\"%ld\" font-size=\"%d\" fill=\"%s\">", spot.x,
                spot.y + size / 3, size, colour);
    add_escaped(canvas->text, canvas->word.bytes);
    text_add(canvas->text, "</text>\n");
    text_cut(&canvas->word, 0);
}

static Spot layer_size(const Canvas *canvas) {
    const Layout *layout = &canvas->layout;
    const bool is_skewed = canvas->board->is_skewed;
    return (Spot){(layout->columns + 1L) * CELL + (is_skewed ? (layout->rows - 1L) * HALF : 0),
                  (long)layout->rows * (is_skewed ? HEXAGON_RISE : CELL) + CELL + HALF};
}

/* A row or a column of -1 is where their names go. */
static Spot cell_centre(const Canvas *canvas, uint32_t layer, long row, long column) {
    const Spot size = layer_size(canvas);
    const bool is_skewed = canvas->board->is_skewed;
    return (Spot){layer % LAYERS_ACROSS * size.x + CELL + HALF + column * CELL + (is_skewed ? row * HALF : 0),
                  layer / LAYERS_ACROSS * size.y + CELL +
                      (canvas->layout.rows - 1 - row) * (is_skewed ? HEXAGON_RISE : CELL)};
}

static void place_layers(Canvas *canvas) {
    const Layout *layout = &canvas->layout;
    for (uint32_t layer = 0; layer < layout->layers; layer++)
        for (uint32_t row = 0; row < layout->rows; row++)
            for (uint32_t column = 0; column < layout->columns; column++)
                if (layout_point(layout, layer, row, column) != NOWHERE)
                    canvas->centres[layout_point(layout, layer, row, column)] =
                        cell_centre(canvas, layer, row, column);
    const Spot size = layer_size(canvas);
    const long across = layout->layers < LAYERS_ACROSS ? layout->layers : LAYERS_ACROSS;
    canvas->size = (Spot){across * size.x + HALF, ((layout->layers - 1) / LAYERS_ACROSS + 1) * size.y};
}

static void place_list(Canvas *canvas) {
    const long slots = canvas->board->slots;
    for (long slot = 0; slot < slots; slot++)
        canvas->centres[slot] =
            (Spot){(slot % LIST_ACROSS * 2 + 1) * CELL, (slot / LIST_ACROSS * 2 + 1) * CELL};
    canvas->size = (Spot){(slots < LIST_ACROSS ? slots : LIST_ACROSS) * 2 * CELL,
                          ((slots - 1) / LIST_ACROSS + 1) * 2 * CELL};
}

static void draw_names(Canvas *canvas) {
    const Layout *layout = &canvas->layout;
    const char *colour = TINT_COLOURS[TINT_PLAIN];
    for (uint32_t slot = 0; layout->layers == 0 && slot < canvas->board->slots; slot++) {
        text_add(&canvas->word, canvas->board->names[slot]);
        draw_word(canvas, (Spot){canvas->centres[slot].x, canvas->centres[slot].y + HALF + 10}, 13, colour);
    }
    for (uint32_t layer = 0; layer < layout->layers; layer++) {
        const Spot corner = cell_centre(canvas, layer, layout->rows - 1, 0);
        layout_write_layer(layout, layer, &canvas->word);
        draw_word(canvas, (Spot){corner.x, corner.y - HALF - 10}, 14, colour);
        for (uint32_t row = 0; canvas->board->dimensions != 1 && row < layout->rows; row++) {
            const Spot spot = cell_centre(canvas, layer, row, -1);
            text_format(&canvas->word, "%u", layout->first_row + row);
            draw_word(canvas, (Spot){spot.x + 10, spot.y}, 14, colour);
        }
        for (uint32_t column = 0; column < layout->columns; column++) {
            const Spot spot = cell_centre(canvas, layer, -1, column);
            layout_write_column(layout, column, &canvas->word);
            draw_word(canvas, (Spot){spot.x, spot.y - 8}, 14, colour);
        }
    }
}

static const char *cell_colour(const Canvas *canvas, Point point, const Label *label) {
    if (diagram_is_obstacle(canvas->diagram, point))
        return "#6b665c";
    return label && label->is_shaded ? SHADES[label->tint] : "#f4eedf";
}

static void draw_cell(Canvas *canvas, Point point, const Label *label) {
    const Spot centre = canvas->centres[point];
    if (canvas->board->is_skewed)
        text_format(canvas->text, "<path d=\"M%ld %ldm0 -28l24 14v28l-24 14l-24 -14v-28z\"", centre.x,
                    centre.y);
    else
        text_format(canvas->text, "<rect x=\"%ld\" y=\"%ld\" width=\"%d\" height=\"%d\"", centre.x - HALF,
                    centre.y - HALF, CELL, CELL);
    text_format(canvas->text, " fill=\"%s\" stroke=\"#b5ab95\"/>\n", cell_colour(canvas, point, label));
}

static bool changes_layer(const Board *board, const Arrow *arrow) {
    for (uint32_t axis = 2; axis < board->dimensions; axis++)
        if (board_coordinate(board, arrow->from, axis) != board_coordinate(board, arrow->to, axis))
            return true;
    return false;
}

/* One that goes to another layer crosses much that it has nothing to do with, so it is faint. */
static void draw_arrow(Canvas *canvas, const Arrow *arrow) {
    const uint32_t words = canvas->board->words;
    if (!set_has(canvas->layout.shown, arrow->from, words) ||
        !set_has(canvas->layout.shown, arrow->to, words))
        return;
    const Spot from = canvas->centres[arrow->from];
    const Spot to = canvas->centres[arrow->to];
    text_format(
        canvas->text,
        "<path d=\"M%ld %ldL%ld %ld\" stroke=\"%s\" stroke-width=\"%d\"%s marker-end=\"url(#head%d)\"/>\n",
        from.x, from.y, to.x, to.y, TINT_COLOURS[arrow->tint], arrow->tint == TINT_MAIN ? 3 : 2,
        changes_layer(canvas->board, arrow) ? " stroke-dasharray=\"4 5\" stroke-opacity=\"0.45\"" : "",
        (int)arrow->tint);
}

/* Makes room for the caption or, if `top` is not 0, draws it there. */
static void set_caption(Canvas *canvas, long top) {
    for (const char *line = canvas->diagram->caption; line && *line; line += strspn(line, "\n")) {
        const size_t length = strcspn(line, "\n");
        if (top) {
            text_add_bytes(&canvas->word, line, length);
            draw_word(canvas, (Spot){canvas->size.x / 2, top}, CAPTION_SIZE, TINT_COLOURS[TINT_PLAIN]);
            top += CAPTION_PITCH;
        } else {
            const long width = (long)length * CAPTION_LETTER + HALF;
            canvas->size =
                (Spot){width > canvas->size.x ? width : canvas->size.x, canvas->size.y + CAPTION_PITCH};
        }
        line += length;
    }
}

static void draw_contents(Canvas *canvas, Point point, const Label *label) {
    const Spot centre = canvas->centres[point];
    const int side = diagram_write_contents(canvas->diagram, point, &canvas->word);
    /* The first side is light, unless it calls itself black. */
    const bool is_dark = side == (strcmp(canvas->diagram->program->sides[0], "black") != 0);
    if (side != NO_INDEX)
        text_format(canvas->text, "<circle cx=\"%ld\" cy=\"%ld\" r=\"%d\" fill=\"%s\" stroke=\"#222222\"/>\n",
                    centre.x, centre.y, PIECE_RADIUS, is_dark ? "#222222" : "#ffffff");
    draw_word(canvas, centre, 20, is_dark ? "#ffffff" : "#222222");
    if (!label || !*label->label)
        return;
    /* A patch of the cell's colour keeps the arrows off the label. */
    const long width = (long)encoding_width(label->label) * LABEL_LETTER;
    text_format(canvas->text, "<path d=\"M%ld %ldh%ldv12h%ldz\" fill=\"%s\"/>\n", centre.x + 13 - width / 2,
                centre.y - 22, width, -width, cell_colour(canvas, point, label));
    text_add(&canvas->word, label->label);
    draw_word(canvas, (Spot){centre.x + 13, centre.y - 16}, 12, TINT_COLOURS[label->tint]);
}

static void draw_heading(Canvas *canvas) {
    text_format(
        canvas->text,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%ld\" height=\"%ld\" viewBox=\"0 0 %ld %ld\" "
        "font-family=\"sans-serif\" text-anchor=\"middle\">\n<title>",
        canvas->size.x, canvas->size.y, canvas->size.x, canvas->size.y);
    add_escaped(canvas->text, canvas->diagram->program->title);
    text_add(canvas->text, "</title>\n<rect width=\"100%\" height=\"100%\" fill=\"#ffffff\"/>\n");
    for (int tint = 0; canvas->diagram->arrow_count > 0 && tint < TINT_TOTAL; tint++)
        text_format(
            canvas->text,
            "<marker id=\"head%d\" markerUnits=\"userSpaceOnUse\" markerWidth=\"10\" markerHeight=\"10\" "
            "refX=\"12\" refY=\"5\" orient=\"auto\"><path d=\"M0 0L10 5L0 10z\" fill=\"%s\"/></marker>\n",
            tint, TINT_COLOURS[tint]);
}

static void draw(Canvas *canvas, const Label *const *labels) {
    const Board *board = canvas->board;
    if (canvas->layout.layers > 0)
        place_layers(canvas);
    else
        place_list(canvas);
    const long bottom = canvas->size.y;
    set_caption(canvas, 0);
    draw_heading(canvas);
    set_caption(canvas, bottom);
    SET_FOR_EACH (point, canvas->layout.shown, board->words)
        draw_cell(canvas, point, labels[point]);
    draw_names(canvas);
    /* The earlier arrows lie on top. */
    for (size_t index = canvas->diagram->arrow_count; index-- > 0;)
        draw_arrow(canvas, &canvas->diagram->arrows[index]);
    SET_FOR_EACH (point, canvas->layout.shown, board->words)
        draw_contents(canvas, point, labels[point]);
    text_add(canvas->text, "</svg>\n");
}

void svg_write(const Diagram *diagram, Text *text) {
    Arena arena = {0};
    Canvas canvas = {.diagram = diagram, .board = &diagram->program->board, .text = text};
    canvas.centres = ARENA_ARRAY(&arena, Spot, canvas.board->slots);
    const Label **labels = diagram_labels_by_point(diagram, &arena);
    if (canvas.centres && labels && layout_make(diagram, &arena, &canvas.layout))
        draw(&canvas, labels);
    else
        text->failed = true;
    text->failed |= canvas.word.failed;
    text_free(&canvas.word);
    arena_free(&arena);
}

bool svg_save(const Diagram *diagram, const char *path, Error *error) {
    if (diagram->program->board.shape == BOARD_NONE)
        return error_set(error, ERROR_INPUT, "this game has no board, so there is no picture to write");
    Text text = {0};
    svg_write(diagram, &text);
    const bool is_saved =
        text.failed ? error_out_of_memory(error) : file_write(path, text.bytes, text.length, error);
    text_free(&text);
    return is_saved;
}
