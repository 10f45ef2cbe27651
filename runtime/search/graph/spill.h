/* What a graph keeps on disk, when the memory is short or for a checkpoint.
 *
 * Keys and journals only grow, so they are appended to a log. A shard whose keys are all there can be
 * evicted: it is then expanded from the log, and its letters wait on a backlog in a second file, the
 * overflow, until there are enough to repay fetching it. The vertices always stay in memory. */
#ifndef ABG_SEARCH_GRAPH_SPILL_H
#define ABG_SEARCH_GRAPH_SPILL_H

#include "runtime/search/graph/post.h"

/* Those that return false have stopped the budget. Threads may work on different shards at once. */

/* Returns whether the graph may spill, and would pass its share of the memory with so many more bytes. */
bool spill_is_needed(const Graph *graph, size_t more);

/* Opens the files, unless they are open. Only one thread may be at work. */
bool spill_open(Graph *graph);

/* Appends to the log the keys that it lacks, and moves the shard's journal there. */
bool spill_log(Graph *graph, Shard *shard, Budget *budget);

/* Does that, and releases the keys. */
bool spill_evict(Graph *graph, Shard *shard, Budget *budget);

/* Brings back the keys of an evicted shard, without its slots. */
bool spill_recall(Graph *graph, Shard *shard, Budget *budget);

/* Evicts shards until there is room for `more` bytes, or none is left. */
bool spill_make_room(Graph *graph, size_t more);

/* Sends to disk what must go before the shards take in this post. */
bool spill_prepare_for(Graph *graph, const Post *post, size_t round_words);

/* Returns whether the backlogs are so long that they should not wait for the end of the layer. */
bool spill_is_behind(const Graph *graph);

/* Returns about the most memory that a shard needs while it takes in its backlog. */
size_t spill_catching_up_size(const Graph *graph);

/* Returns how many threads, at least one, can each have so many bytes. */
unsigned spill_threads_for(const Graph *graph, size_t bytes);

/* Returns the key of a state of an evicted shard, valid until the next call; or NULL. */
const Word *spill_key(Graph *graph, Shard *shard, StateNumber local, Budget *budget);

#endif
