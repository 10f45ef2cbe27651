/* The checker: from syntax trees to the typed tree. It works in two stages, because the names of
 * points are known only once the board has been worked out. It evaluates nothing. */
#ifndef ABG_CHECK_CHECK_H
#define ABG_CHECK_CHECK_H

#include "compiler/check/typed.h"
#include "compiler/syntax/diagnostics.h"

typedef struct Checker Checker;

/* Checks the `board` declaration and what it uses. Returns NULL after reporting an error. */
const BoardPlan *check_board(Checker *checker);

/* Checks everything else, and warns of unused names. `board` is NULL if it could not be worked out;
 * names that could be points then pass in silence. Returns NULL after reporting an error. */
const TypedGame *check_game(Checker *checker, const Board *board);

#endif
