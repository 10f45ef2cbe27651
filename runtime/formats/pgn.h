/* Portable Game Notation, for any game. Comments, variations and annotations are read and left out. */
#ifndef ABG_FORMATS_PGN_H
#define ABG_FORMATS_PGN_H

#include "runtime/formats/record.h"
#include "runtime/formats/transcript.h"

/* Adds the games of a decoded text. On failure those before the fault are kept, and the error starts
 * with the number of its line and a colon. */
bool pgn_read(const char *text, Collection *collection, Error *error);

/* Returns whether a text without tags has the form of PGN's moves: it begins with a move's number and ends
 * with a result. */
bool pgn_is_movetext(const char *text);

/* Appends one game. */
void pgn_write(const Transcript *transcript, Text *text);

#endif
