/* The history of a game under GTP, where either colour may move at any time, also after two passes. It is
 * kept as text, so that it can be played again when the game has been compiled with another komi. */
#ifndef ABG_COMMANDS_PROTOCOLS_GTP_SHEET_H
#define ABG_COMMANDS_PROTOCOLS_GTP_SHEET_H

#include "runtime/game/line.h"

typedef struct {
    int side;   /* NO_INDEX if `text` is a position that was set up, rather than a move */
    char *text; /* in the game's own notation */
} SheetEntry;

/* Start with `{.line = line}`, at the game's start. */
typedef struct {
    Line *line;
    SheetEntry *entries;
    State *earlier; /* the state before each entry */
    size_t count, capacity;
    bool is_adjusted; /* the line has been given a turn or resumed, and no entry accounts for that yet */
} Sheet;

/* Releases the entries, and leaves the line as it is. */
void sheet_free(Sheet *sheet);

/* Plays the entries of `sheet` on the line of `copy`, which has none. */
bool sheet_copy(Sheet *copy, const Sheet *sheet, Error *error);

/* Makes it the side's turn. If passes have ended the game, play is resumed. */
bool sheet_offer_turn(Sheet *sheet, int side, Error *error);

/* Takes back sheet_offer_turn(), if no move has followed it. */
bool sheet_restore(Sheet *sheet, Error *error);

/* Plays a move for the side. On failure nothing has changed. */
bool sheet_play(Sheet *sheet, int side, const char *text, Error *error);

/* Begins again at a state, which is settled with `side` to move. No move before it can be taken back. */
bool sheet_set_up(Sheet *sheet, State *state, int side, Error *error);

/* Returns whether there is a move to take back, and takes it back. */
bool sheet_can_undo(const Sheet *sheet);
bool sheet_undo(Sheet *sheet, Error *error);

#endif
