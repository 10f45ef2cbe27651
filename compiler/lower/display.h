/* The hints that tell the web page how to draw a game, and what its params may be. */
#ifndef ABG_LOWER_DISPLAY_H
#define ABG_LOWER_DISPLAY_H

#include "compiler/lower/lowering.h"

/* Fills in the program's hints. It writes no code that the program needs. */
void describe_display(Lowering *lowering);

#endif
