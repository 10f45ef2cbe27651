/* Boards drawn with characters, for a terminal. */
#ifndef ABG_COMMANDS_PICTURE_H
#define ABG_COMMANDS_PICTURE_H

#include <stdio.h>

#include "runtime/formats/diagram.h"

typedef struct {
    uint32_t width; /* in columns; layers stand side by side as far as they fit */
    bool has_colour;
} Screen;

/* Returns what suits `stream`: colour only on a terminal, and only without NO_COLOR. */
Screen screen_of(FILE *stream);

/* Appends the picture, in whole lines. A game without a board has none. */
void picture_write(const Diagram *diagram, Screen screen, Text *text);

#endif
