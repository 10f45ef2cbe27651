/* Recognises games in which a move puts down a piece that then stays. There the end of a playout shows
 * who made which move, and each such move can be credited as if it had come first. */
#ifndef ABG_SEARCH_AGENTS_PLACING_H
#define ABG_SEARCH_AGENTS_PLACING_H

#include "runtime/search/agents/walk.h"

typedef struct {
    uint32_t rule;
    const RuleParameter *point; /* the rule's only parameter; NULL if the game is not of this sort */
} Placing;

/* Decides from the opening of one random game from the end of the walk's line. Games with few moves
 * to choose from are left out, since they gain nothing. */
Placing placing_find(Walk *walk);

/* Returns the point on which the move puts a piece, or NOWHERE. */
static inline Point placing_point(const Placing *placing, Move move) {
    return move_rule(move) == placing->rule ? (Point)move_argument(move, placing->point) : NOWHERE;
}

/* `sets` is room for three sets. The first two become each side's pieces. */
void placing_owners(const Program *program, const State *state, Word *sets);

#endif
