/* Endgame tables: the value and the distance of every state with few pieces, by material.
 *
 * The two history draws are set aside, endless play is a draw, and a game with a score counts by its
 * winner. Tables are built when they are asked for, and kept in the cache for later runs. */
#ifndef ABG_SEARCH_ENDGAME_H
#define ABG_SEARCH_ENDGAME_H

#include "runtime/base/budget.h"
#include "runtime/game/game.h"

/* One game's tables. One thread uses it at a time. */
typedef struct Endgame Endgame;

/* What best play makes of a state. */
typedef struct {
    Result result;  /* RESULT_DRAW or RESULT_WIN */
    int winner;     /* a side, for RESULT_WIN */
    uint32_t turns; /* to the end of a win, one under way included; 0 if the game is over, or drawn */
} EndgameValue;

/* An estimate of the tables that are still to be built for a state. All 0 if they are at hand. */
typedef struct {
    uint64_t tables, entries;
    uint64_t nodes; /* the moves to be made; a thread makes some ten million a second on native code */
    size_t memory;  /* the most bytes held at once */
} EndgameCost;

/* Returns the game's tables, none of them read yet, or NULL without memory. It takes no time. Work and
 * memory are charged to `budget`, and `threads` build. The game and the budget must outlive it. */
Endgame *endgame_new(const Game *game, Budget *budget, unsigned threads);

/* Releases it. NULL is allowed. */
void endgame_free(Endgame *endgame);

/* Returns whether the state is within reach: its tables are at hand, or can be built within the budget's
 * memory and `most_nodes`. If so `cost` is filled in. If not, an ERROR_INPUT says why. A state with many
 * pieces is refused at once; otherwise the estimate samples up to 2,048 entries of each table. */
bool endgame_estimate(Endgame *endgame, const State *state, uint64_t most_nodes, EndgameCost *cost,
                      Error *error);

/* Gives the state's value, first building whatever tables that needs. It is quick once they are at hand,
 * so call it for a position, for the state after each of its moves, and along the best line. Fails with
 * ERROR_BUDGET if the budget runs out, when finished tables are kept; and with ERROR_INPUT if the state is
 * out of reach, or a fault in the rules can be reached from it. */
bool endgame_solve(Endgame *endgame, const State *state, EndgameValue *value, Error *error);

/* The same for a search's inner loop: it builds nothing, and returns false if the value is not at hand.
 * It looks only at states with no more pieces than one that endgame_solve() has answered. */
bool endgame_probe(Endgame *endgame, const State *state, EndgameValue *value);

#endif
