/* A game being played on the interpreter. */
#ifndef ABG_TESTS_SITTING_H
#define ABG_TESTS_SITTING_H

#include "compiler/driver/compile.h"
#include "runtime/game/line.h"

typedef struct {
    Program *program;
    Game *game;
    Referee *referee;
    Line *line;
    MoveList legal; /* in rising order */
} Sitting;

/* Compiles the game and sits down at its start. */
Sitting open_sitting(CompileRequest request);

/* Asserts that no rule has faulted, and releases it. */
void close_sitting(Sitting *sitting);

/* Orders moves, for qsort() and bsearch(). */
int compare_moves(const void *left, const void *right);

/* Fills in `legal`, and asserts that the count agrees and that no move comes twice. */
void list_moves(Sitting *sitting);

#endif
