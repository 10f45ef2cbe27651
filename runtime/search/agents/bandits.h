/* Monte Carlo search where both sides move at once. A side's counts are filed under what it knows: the
 * position at the start of the turn and its own steps since. So it never answers a step that it cannot see,
 * in the search or at its root. */
#ifndef ABG_SEARCH_AGENTS_BANDITS_H
#define ABG_SEARCH_AGENTS_BANDITS_H

#include "runtime/search/agent.h"

typedef struct Bandits Bandits;

/* Returns an empty search, or NULL with an error. A negative `exploration` means the usual one. */
Bandits *bandits_new(const AgentSetup *setup, double exploration, Error *error);

/* Releases it. NULL is allowed. */
void bandits_free(Bandits *bandits);

/* As AgentKind.choose, on one thread. The move is drawn from those that were tried most. */
bool bandits_choose(Bandits *bandits, const Line *line, Budget *budget, Choice *choice, Error *error);

#endif
