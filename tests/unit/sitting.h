/* A game being played. */
#ifndef ABG_TESTS_SITTING_H
#define ABG_TESTS_SITTING_H

#include "compiler/driver/compile.h"
#include "runtime/engine/engine.h"
#include "runtime/game/line.h"

typedef struct {
    Program *program;
    Game *game;
    Referee *referee;
    Line *line;
    MoveList legal; /* in rising order */
} Sitting;

/* Compile the game and sit down at its start: on the interpreter, or on an engine. */
Sitting open_sitting(CompileRequest request);
Sitting open_sitting_on(CompileRequest request, EngineChoice engine);

/* Asserts that no rule has faulted, and releases it. */
void close_sitting(Sitting *sitting);

/* Orders moves, for qsort() and bsearch(). */
int compare_moves(const void *left, const void *right);

/* Fills in `legal`, and asserts that the count agrees and that no move comes twice. */
void list_moves(Sitting *sitting);

/* Plays a legal move, or for NO_MOVE begins the line again. */
void play_or_restart(Line *line, Move move);

#endif
