/* A graph's checkpoints. Each rank has a log (see spill.h), and a file that says what is where in the log and
 * holds the vertices. That file has two names, used in turn, so that when a kill comes between two ranks'
 * saves there is still a generation that all have. All ranks call these functions together. */
#ifndef ABG_SEARCH_GRAPH_SAVING_H
#define ABG_SEARCH_GRAPH_SAVING_H

#include "runtime/search/graph/shards.h"

/* Gives a graph without shards those of the last checkpoint, if there is one, and opens the log. */
bool saving_resume(Graph *graph);

/* Returns whether the graph has a checkpoint, and it is time to save or the budget's limits are passed. */
bool saving_is_due(const Graph *graph);

/* Saves a graph with a checkpoint, between rounds and with no backlog. Then it stops the budget if the limits
 * are passed and work remains. Returns whether work may go on. */
bool saving_save(Graph *graph);

#endif
