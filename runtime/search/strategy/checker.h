/* Checks a claim by playing a strategy against every opposing move. It uses nothing but the rules: no search,
 * no symmetry, and no table but its own list of the whole states that it has been through. */
#ifndef ABG_SEARCH_STRATEGY_CHECKER_H
#define ABG_SEARCH_STRATEGY_CHECKER_H

#include "runtime/search/certificate.h"

/* A position in which the strategy is to move. */
typedef struct {
    Line *line;
    size_t unchanged;       /* so many of the line's moves have stood since the last visit's move */
    uint64_t heirloom;      /* the player's own: what it last left here on the way to this position, or 0 */
    const StateTable *seen; /* each value is 0 while the state is on the line, and then its turns plus 1 */
} Visit;

/* Sets `*move` to the strategy's move or to NO_MOVE, and leaves the line as it was. */
typedef bool Player(void *context, Visit *visit, Move *move, Error *error);

typedef enum { FLAW_NONE, FLAW_NO_MOVE, FLAW_ILLEGAL_MOVE, FLAW_OUTCOME, FLAW_ENDLESS } Flaw;

typedef struct {
    Flaw flaw;
    uint64_t positions; /* that were not finished */
    uint64_t turns;     /* the most that a win takes */
} Finding;

/* Checks the claim from the line's position. If it finds a flaw, it leaves on the line the moves that show
 * it. Fails on a fault or when the budget runs out. */
bool check_claim(Line *line, Claim claim, Player *player, void *context, Budget *budget, Finding *finding,
                 Error *error);

/* The player that follows a Strategy. */
Player follow_strategy;

#endif
