/* The source text that `discover` writes. */
#ifndef ABG_DRIVER_DRAFT_H
#define ABG_DRIVER_DRAFT_H

#include "compiler/driver/repertory.h"

/* Appends a game whose points are the family's cells, and whose sides are the program's. */
void draft_image(const Program *program, const Family *family, Text *text);

/* Appends a file with a mapping from the command's game to the rival, move for move; or, if `rival` is NULL,
 * to the game of draft_image() at `image_path`. `path` is where the file will be, or NULL. */
bool draft_mapping(const Command *command, const Family *family, const Rival *rival, const char *image_path,
                   const char *path, Text *text, Error *error);

#endif
