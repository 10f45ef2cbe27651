/* What the fuzzers of records share. */
#ifndef ABG_FUZZ_RECORD_H
#define ABG_FUZZ_RECORD_H

#include "runtime/game/game.h"

/* Reads the bytes as a file of this name, plays its games as far as they go, and writes each as PGN and as
 * SGF, which must then be readable. */
void fuzz_record(const Game *game, const char *name, const uint8_t *bytes, size_t length);

#endif
