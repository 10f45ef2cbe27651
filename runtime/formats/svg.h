/* Boards drawn as SVG. */
#ifndef ABG_FORMATS_SVG_H
#define ABG_FORMATS_SVG_H

#include "runtime/formats/diagram.h"

/* Appends a whole SVG document, for a game that has a board. */
void svg_write(const Diagram *diagram, Text *text);

/* Writes it to a file. Fails if the game has no board. */
bool svg_save(const Diagram *diagram, const char *path, Error *error);

#endif
