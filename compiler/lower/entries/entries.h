/* The program's entries. */
#ifndef ABG_LOWER_ENTRIES_H
#define ABG_LOWER_ENTRIES_H

#include "compiler/lower/lowering.h"

/* Writes the entries that play the game. Afterwards it is known which rules and targets are alive. */
void write_playing_entries(Lowering *lowering);

/* Writes the others. Those that only go through the rules again are left empty if `is_only_checked`. */
void write_describing_entries(Lowering *lowering, bool is_only_checked);

#endif
