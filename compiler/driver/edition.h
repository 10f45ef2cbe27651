/* Telling one wording of a game from another, whichever version of abg compiles it. */
#ifndef ABG_DRIVER_EDITION_H
#define ABG_DRIVER_EDITION_H

#include "compiler/check/module.h"

/* Returns a hash of the game's own files, without their comments, layout, tests and display hints. The
 * standard library is left out, since a new release may reword it. */
uint64_t edition_of(const Module *module);

#endif
