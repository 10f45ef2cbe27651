/* The Smart Game Format, for any game. A record's main line takes the first of each set of variations.
 * Colours bind to the sides `black` and `white`; without those names Black is the first side. */
#ifndef ABG_FORMATS_SGF_H
#define ABG_FORMATS_SGF_H

#include "runtime/formats/record.h"
#include "runtime/formats/transcript.h"

/* What records and programs for Hex call the move that a game writes as `swap`. */
#define SWAP_PIECES "swap-pieces"

/* Appends a file's bytes as UTF-8, decoded as its first CA property says. */
void sgf_decode(const char *bytes, size_t length, Text *text);

/* Returns where the next game in a text opens, at `(;`, or NULL. */
const char *sgf_find_game(const char *text);

/* Adds the games of a decoded text, and fails as pgn_read() does. */
bool sgf_read(const char *text, Collection *collection, Error *error);

/* Returns the side that has a colour. */
int sgf_side(const Program *program, Colour colour);

/* Appends the game's own text for the value of a B or W property. */
void sgf_translate_move(const Board *board, const char *value, Text *text);

/* Puts stones on the point or the range in a set-up property's value, or with COLOUR_NONE clears it. */
bool sgf_set_up(const Program *program, const char *value, Colour colour, State *state, Error *error);

/* Appends one game. */
void sgf_write(const Transcript *transcript, Text *text);

#endif
