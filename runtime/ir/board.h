/* A board: its points, their coordinates and their names. */
#ifndef ABG_IR_BOARD_H
#define ABG_IR_BOARD_H

#include "runtime/base/set.h"
#include "runtime/base/text.h"

enum { MAX_DIMENSIONS = 4, MAX_SLOTS = 1 << 22 };

typedef enum { BOARD_NONE, BOARD_LATTICE, BOARD_GRAPH } BoardShape;

typedef enum {
    NAMING_LETTERS, /* e4, on two dimensions; columns go on aa, ab when the letters run out */
    NAMING_DIGITS,  /* 54 or 118; with a coordinate above 9, joined by underscores: 12_3 */
    NAMING_LISTED,  /* a graph's own names */
} Naming;

/* A point is a slot number. A lattice's point at coordinates c (from 1) is the sum of
 * (c[axis] - 1) * stride[axis]; holes and padding are slots that are no points. A graph has no
 * dimensions, and each slot is a point. A game without a board has no slots, and one word. */
typedef struct {
    BoardShape shape;
    uint32_t dimensions;
    uint32_t extent[MAX_DIMENSIONS], stride[MAX_DIMENSIONS];
    bool wraps[MAX_DIMENSIONS];
    bool is_skewed; /* drawn as hexagons: (x, y) touches (x - 1, y + 1) and (x + 1, y - 1) */
    bool is_shared; /* units may stand on one point together */
    uint32_t slots;
    uint32_t words;        /* the width of every set */
    const Word *points;    /* obstacles included */
    const Word *obstacles; /* points on which nothing ever stands */
    Naming naming;
    const char *letters;      /* the columns, one ASCII letter each; "" unless NAMING_LETTERS */
    const char *const *names; /* one a slot; NULL unless NAMING_LISTED */
} Board;

/* Returns the coordinate, from 1, of a lattice's slot along `axis`, which counts from 0. */
int32_t board_coordinate(const Board *board, Point point, uint32_t axis);

/* Returns the lattice's point at `coordinates`, one a dimension, or NOWHERE if there is none. */
Point board_point_at(const Board *board, const int64_t *coordinates);

/* Appends the name of column `x`, from 1, of a board named by letters. */
void board_write_column(const Board *board, int32_t x, Text *text);

/* Appends the point's name, or "nowhere" if it is no point of the board. */
void board_write_point(const Board *board, int64_t point, Text *text);

/* Returns the point named by `length` bytes, or NOWHERE. Letter case matters only where it tells
 * two of a graph's points apart. */
Point board_find_point(const Board *board, const char *name, size_t length);

#endif
