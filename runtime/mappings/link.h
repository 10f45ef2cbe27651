/* A mapping at work, for one thread: a referee for each of its games, and the numbers that pass between. */
#ifndef ABG_MAPPINGS_LINK_H
#define ABG_MAPPINGS_LINK_H

#include "runtime/base/budget.h"
#include "runtime/game/game.h"
#include "runtime/ir/claims.h"

/* Its referees are its own, and see no history. */
typedef struct {
    const Mapping *mapping;
    uint32_t index;
    Referee *source, *image, *reader;
    MoveList numbers, candidates;
    State *source_scratch, *image_scratch;
} Link;

/* Finds the mapping that `length` bytes name. The error lists those that there are. */
bool mapping_find(const Program *program, const char *name, size_t length, uint32_t *index, Error *error);

/* Fails for a game of which a state does not tell all: its turns are concurrent, or its history decides. */
bool mapping_suits(const Program *program, Error *error);

/* Opens one of the game's mappings. link_close() releases it, whether or not this succeeds. */
bool link_open(Link *link, const Game *game, uint32_t index, Error *error);
void link_close(Link *link);

/* Returns whether one of its referees has a fault. */
bool link_has_fault(const Link *link);

/* Returns true if none has; otherwise it turns the fault into an error. */
bool link_check(Link *link, Error *error);

/* Overwrites `image` with what the mapping's function makes of `state`. */
void link_build(Link *link, const State *state, State *image);

/* Makes `state` the one that link_relates() compares with. */
void link_focus(Link *link, const State *state);

/* Returns whether the mapping relates that state to `image`. One that has only moves relates all. */
bool link_relates(Link *link, const State *image);

/* Returns what a `move` clause makes of a move in related states, which may be illegal; or NO_MOVE. */
Move link_translate(Link *link, const State *state, Move move, const State *image);

/* Returns the rank of a state, for a mapping that declares one. */
int64_t link_rank(Link *link, const State *state);

/* The searches below give NO_MOVE if there is no such move, or if the budget has stopped. */

/* Returns the image's move that goes with the source's `move` and leads to a related state. */
Move link_lower(Link *link, const State *state, Move move, const State *image, Budget *budget);

/* Returns the source's move that goes with `image_move` in the same way. */
Move link_lift(Link *link, const State *state, const State *image, Move image_move, Budget *budget);

/* Puts first those moves whose last argument equals that of `hint`, a move of `other`, and returns their
 * number. A move that answers or copies another tends to be as large, so a search seldom goes further. */
size_t moves_prefer(const Program *program, MoveList *moves, const Program *other, Move hint);

/* Replaces the list with the legal moves, and charges the budget for listing them. */
void moves_list(Referee *referee, const State *state, MoveList *moves, Budget *budget);

/* Returns the place of a move in the list, or its length if it is not there. */
size_t moves_find(const MoveList *moves, Move move);

/* Overwrites `next` with the state after a legal move. */
void state_after(Referee *referee, const State *state, Move move, State *next);

#endif
