/* A piece's steps from every point of a wide board, found with a few hundred questions about sets. */
#ifndef ABG_GEOMETRY_TABULATE_H
#define ABG_GEOMETRY_TABULATE_H

#include "runtime/geometry/atlas.h"

/* Fills in the atlas's table for the piece and mode, which already has some lists. What it writes is
 * exact; it leaves out the points whose steps it cannot tell apart, such as all of a slider's. */
void tabulate_steps(Atlas *atlas, const Piece *piece, int mode);

#endif
