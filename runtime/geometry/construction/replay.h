/* A constructed strategy, replayed against all legal replies. While it approaches the gateways only the moves
 * that construction keeps are made. Once a region is entered the zones put the moves in order, and the first
 * that is not refuted is made. Every line is followed to the end of the game, or to a state met before. */
#ifndef ABG_GEOMETRY_CONSTRUCTION_REPLAY_H
#define ABG_GEOMETRY_CONSTRUCTION_REPLAY_H

#include "runtime/geometry/construction/construct.h"

typedef enum {
    REPLAY_OPEN,    /* there were too many states, or the work has stopped */
    REPLAY_REFUTED, /* the move loses, or the position is won and the strategy does not win it */
    REPLAY_DRAWS,   /* it does not lose, and no strategy wins */
    REPLAY_WINS,
    REPLAY_LOSES, /* every move does */
} ReplayVerdict;

typedef struct {
    ReplayVerdict verdict;
    bool cannot_lose; /* this much is proved, even if the rest is open */
    bool leaves_plan; /* the approach failed in some line, so it was replayed again with only its first move
                         fixed */
    uint64_t states, nodes;
} Replay;

/* Replays the strategy that begins with one of the construction's moves, on at most `most_states` states for
 * each of the two sides' parts. With NO_MOVE it is the other side's zones that are replayed against all
 * moves, and they either win or are refuted. A failure shows in atlas_check(). */
Replay replay_construction(Construction *construction, Move move, uint64_t most_states);

#endif
