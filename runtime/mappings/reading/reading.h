/* Reads a game's winning sets from its code, which is run once on prospects in place of values. */
#ifndef ABG_READING_READING_H
#define ABG_READING_READING_H

#include "runtime/mappings/family.h"

/* Adds sets such that a side which plays alone from `start`, taking its cells in rising order, cannot have
 * won unless it holds one of them. Whether each does win is still to be tried. Returns false, perhaps with
 * some added, if the rules are too intricate or the memory is short. */
bool reading_find_sets(Family *family, const Program *program, const State *start, int side,
                       size_t memory_limit);

#endif
