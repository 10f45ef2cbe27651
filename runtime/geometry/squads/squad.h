/* Play by zones where there are too many pieces for a tree, or the turns are concurrent. A piece that heads
 * for a point takes the shortest way on which no enemy is in time for a stop. The others share out the
 * enemy's zones, the most urgent first, and prefer the steps that serve several. Nothing is searched. */
#ifndef ABG_GEOMETRY_SQUADS_SQUAD_H
#define ABG_GEOMETRY_SQUADS_SQUAD_H

#include "runtime/search/agent.h"

/* What is kept from one move to the next: the board's steps, and the plan for the turn under way. */
typedef struct Squad Squad;

/* Returns whether the game, or this position of it, is one to be played so. */
bool squad_suits(const Program *program, const State *state);

/* Returns a squad, or NULL without memory. */
Squad *squad_new(void);

/* Releases it. NULL is allowed. */
void squad_free(Squad *squad);

/* Chooses as an AgentKind does. The work is small and fixed, so only the budget's memory limits it. */
bool squad_choose(Squad *squad, Line *line, Budget *budget, Choice *choice, Error *error);

#endif
