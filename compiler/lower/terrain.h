/* Text maps: bare rows, or the grid-benchmark .map format. */
#ifndef ABG_LOWER_TERRAIN_H
#define ABG_LOWER_TERRAIN_H

#include "compiler/lower/lowering.h"

/* The rows, top first, each of `width` ASCII characters. */
typedef struct {
    const char **rows;
    uint32_t width, height;
} Terrain;

/* Reads the map that `source` gives: a list of rows, or the name of a file beside the one in which
 * it is written. Returns false after reporting an error. */
bool read_terrain(Lowering *lowering, const Term *source, Terrain *terrain);

#endif
