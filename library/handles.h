/* What the handles of abg.h hold, and what the files that implement it share. */
#ifndef ABG_LIBRARY_HANDLES_H
#define ABG_LIBRARY_HANDLES_H

#include <jansson.h>

#include "library/actions.h"
#include "library/planes.h"
#include "runtime/game/line.h"
#include "runtime/include/abg.h"

struct AbgGame {
    Program *program;
    Game *game;
    Arena arena; /* owns the rest */
    Grid grid;
    Planes planes;
    Actions actions;
};

struct AbgState {
    const AbgGame *game;
    Referee *referee;
    Line *line;
    MoveList legal; /* the position's moves, if `knows_moves` */
    bool knows_moves;
    MoveList given_moves, given_actions; /* apart, so that playing a move leaves the caller's lists alone */
    Text text;
};

/* Passes an error on to the caller, whose `error` may be NULL. Returns false. */
bool library_report(const Error *cause, AbgError *error);

/* The same for a new error, and for a failed allocation. */
bool library_refuse(AbgError *error, ErrorKind kind, const char *format, ...) PRINTF_LIKE(3);
bool library_lack_memory(AbgError *error);

/* Fails unless `side` is 0 or 1. */
bool library_check_side(int side, AbgError *error);

/* Brings `state->legal` up to date. */
bool library_list_moves(AbgState *state, AbgError *error);

/* Fails unless the move is legal. */
bool library_check_move(AbgState *state, AbgMove move, AbgError *error);

/* Returns an answer, which keeps a reference to `json` and a copy of `text`; or NULL with an error. */
AbgAnswer *library_answer(json_t *json, const Text *text, AbgError *error);

#endif
