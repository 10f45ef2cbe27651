/* The moves that a text might mean, whether or not they are legal. */
#ifndef ABG_COMMANDS_WHY_CANDIDATES_H
#define ABG_COMMANDS_WHY_CANDIDATES_H

#include "runtime/game/game.h"

enum { MAX_CANDIDATES = 256 };

typedef struct {
    Move moves[MAX_CANDIDATES];
    size_t count;
} Candidates;

/* Finds each rule and arguments that `text` is a way to write, up to MAX_CANDIDATES. Returns false if
 * there is none; `error` is then changed only if an argument can be blamed. */
bool candidates_find(Referee *referee, const State *state, const char *text, Candidates *candidates,
                     Error *error);

#endif
