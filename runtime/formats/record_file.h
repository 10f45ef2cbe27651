/* Records in files: PGN, SGF, or a plain list of moves. */
#ifndef ABG_FORMATS_RECORD_FILE_H
#define ABG_FORMATS_RECORD_FILE_H

#include "runtime/formats/record.h"
#include "runtime/game/line.h"

/* Adds a file's games, of which there must be one at least. Its ending gives the format, or else the
 * way that it begins. On failure the games before the fault are kept. */
bool record_file_read(const char *path, Collection *collection, Error *error);

/* Saves the line as PGN or SGF if the path ends so, and otherwise as a list of moves. */
bool record_file_save(const char *path, Line *line, Error *error);

#endif
