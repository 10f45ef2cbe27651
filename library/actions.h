/* A fixed numbering of a game's moves, much denser than the moves themselves.
 *
 * Each rule has a block of numbers, in which its arguments are the digits. A piece's are `becomes` (if it has
 * that), `from` and `to`. Where a point holds one piece, `from` tells the kind, so the nth rules of all the
 * kinds share a block. */
#ifndef ABG_LIBRARY_ACTIONS_H
#define ABG_LIBRARY_ACTIONS_H

#include "library/grid.h"

typedef struct {
    const Program *program;
    const Grid *grid;
    uint64_t count;
    uint64_t *firsts; /* by rule */
} Actions;

/* Numbers the moves of a program, which must outlive the result, as must the grid. False without memory. */
bool actions_lay_out(Actions *actions, const Program *program, const Grid *grid, Arena *arena);

/* Returns the parameter that is a rule's digit of this number, from the most significant. */
const RuleParameter *actions_digit(const Rule *rule, uint32_t digit);

/* Returns how many values a digit has. */
uint64_t actions_radix(const Actions *actions, const RuleParameter *parameter);

/* Gives the action of a move. Returns false if the move is none of the program's. */
bool actions_number(const Actions *actions, Move move, uint64_t *action);

#endif
