/* The program's entries. */
#ifndef ABG_LOWER_ENTRIES_H
#define ABG_LOWER_ENTRIES_H

#include "compiler/lower/lowering.h"

/* Writes the entries that play the game. Afterwards it is known which rules and targets are alive. */
void write_playing_entries(Lowering *lowering);

/* Writes the others. */
void write_describing_entries(Lowering *lowering);

#endif
