/* Applying the rules to a graph's states: the half of a round that writes the letters. */
#ifndef ABG_SEARCH_GRAPH_EXPAND_H
#define ABG_SEARCH_GRAPH_EXPAND_H

#include "runtime/search/graph/post.h"

typedef struct Explorer Explorer;

typedef struct {
    Graph *graph;
    Post post;
    Explorer *explorers;  /* one a thread */
    size_t quota;         /* the words that a shard posts in this round */
    pthread_mutex_t lock; /* over the graph's fault */
} Expansion;

/* Returns false if the memory runs out. It is to be released with expansion_close() either way. */
bool expansion_open(Expansion *expansion, Graph *graph);
void expansion_close(Expansion *expansion);

/* Each stops the budget on a failure. A fault in the rules is also noted in the graph. */

/* Posts the line's position, on rank 0. */
void expansion_post_root(Expansion *expansion);

/* Expands states of the present layer, posting about `words` of their successors, and fills in their
 * vertices. */
void expansion_run(Expansion *expansion, unsigned threads, size_t words);

/* Fills in the vertices of the states that were not expanded. */
void expansion_judge_rest(Expansion *expansion);

#endif
