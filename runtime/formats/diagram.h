/* What a picture of a board shows, and where each point goes in it, whatever draws it. */
#ifndef ABG_FORMATS_DIAGRAM_H
#define ABG_FORMATS_DIAGRAM_H

#include "runtime/game/state.h"

/* A label's or an arrow's part in the picture, which gives it its colour. */
typedef enum { TINT_PLAIN, TINT_MAIN, TINT_FRIEND, TINT_ENEMY, TINT_TOTAL } Tint;

/* A few characters shown on a point, after its piece. Of several on one point the first is shown. */
typedef struct {
    Point point;
    const char *label;
    Tint tint;
    bool is_shaded; /* in a drawing, its point takes on the tint */
} Label;

/* A step from point to point. A terminal leaves these out. */
typedef struct {
    Point from, to;
    Tint tint;
} Arrow;

/* Only `program` is needed: `{.program = program, .state = state}` is a position. */
typedef struct {
    const Program *program;
    const State *state;    /* NULL for a bare board */
    const Word *obstacles; /* besides the board's own; may be NULL */
    const Label *labels;
    const Arrow *arrows;
    size_t label_count, arrow_count;
    const char *caption; /* lines below a drawing; may be NULL */
    bool is_close_up;    /* a large board is cut down to the part that has labels */
} Diagram;

/* A board as layers of rows and columns, each counted from 0, with row 0 at the bottom. */
typedef struct {
    const Board *board;
    uint32_t columns, rows, layers;
    bool letters_columns; /* a lattice's are otherwise numbered */
    uint32_t first_row;   /* the number that row 0 bears */
    char first_column;    /* on a graph, the letter that column 0 bears */
    uint32_t left;        /* how many columns a close-up leaves out before column 0 */
    Point *points;        /* one a cell; NOWHERE at a hole */
    const Word *shown;    /* the points that have a cell, or all if there are no layers */
} Layout;

/* Lays out a lattice, or a graph whose names are all a letter and a number. Any other board gets no
 * layers. Returns false without memory. */
bool layout_make(const Diagram *diagram, Arena *arena, Layout *layout);

/* Returns the point in a cell, or NOWHERE. */
static inline Point layout_point(const Layout *layout, uint32_t layer, uint32_t row, uint32_t column) {
    return layout->points[((size_t)layer * layout->rows + row) * layout->columns + column];
}

/* Append the name of a column, and the title of a layer (nothing where there is only one). */
void layout_write_column(const Layout *layout, uint32_t column, Text *text);
void layout_write_layer(const Layout *layout, uint32_t layer, Text *text);

/* Returns whether the diagram has an obstacle, of either sort, on `point`. */
bool diagram_is_obstacle(const Diagram *diagram, Point point);

/* Returns a table, by slot, of each point's first label or NULL. Returns NULL without memory. */
const Label **diagram_labels_by_point(const Diagram *diagram, Arena *arena);

/* Appends the letters of the pieces on `point`; in a game without pieces, the number that a variable
 * holds for it. Returns their side, or NO_INDEX unless there are pieces and all are of one side. */
int diagram_write_contents(const Diagram *diagram, Point point, Text *text);

#endif
