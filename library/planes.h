/* A state as planes of numbers over the board's cells, as one side sees it. In a plane's description, side 0
 * stands for that viewer and side 1 for the other. */
#ifndef ABG_LIBRARY_PLANES_H
#define ABG_LIBRARY_PLANES_H

#include "library/grid.h"

/* A game that would need more has no observations. */
enum { MOST_PLANES = 16384 };

typedef struct Plane Plane;

typedef struct {
    const Program *program;
    const Grid *grid;
    Plane *items;
    size_t shape[1 + MAX_DIMENSIONS]; /* the count of planes, or 0 for too many; then the grid's */
} Planes;

/* Chooses the planes of a program, which must outlive them, as must the grid. Returns false without memory.
 */
bool planes_lay_out(Planes *planes, const Program *program, const Grid *grid, Arena *arena);

/* Writes every cell of every plane. */
void planes_observe(const Planes *planes, const State *state, int viewer, float *values);

/* Appends the name of a plane: `my pawn`, `prisoners[their]`, `phase = moving`. */
void planes_write_name(const Planes *planes, size_t index, Text *text);

#endif
