/* The inside of a graph, for the files of this folder. */
#ifndef ABG_SEARCH_GRAPH_SHARDS_H
#define ABG_SEARCH_GRAPH_SHARDS_H

#include <stdalign.h>

#include "runtime/base/threads.h"
#include "runtime/search/graph/edges.h"
#include "runtime/search/graph/folding.h"
#include "runtime/search/graph/graph.h"
#include "runtime/search/graph/packing.h"
#include "runtime/search/storage/spool.h"

enum {
    MOST_SHARD_BITS = 12,
    RUN_BITS = 10, /* a shard's states have adjacent global numbers in runs, which keeps journals short */
    LEAST_SHARED = 256, /* a round with fewer states is not worth a second thread */
};

/* A state that stands for fewer images than most do, being symmetric itself. */
typedef struct {
    StateNumber number;
    uint32_t weight;
} Oddity;

/* How far a shard has got. A checkpoint holds it as it is. */
typedef struct {
    uint64_t between_turns; /* how many states that are not in the middle of a turn it stands for */
    uint64_t moves;         /* into its states */
    StateNumber count;      /* of its states, wherever their keys are */
    StateNumber expanded;   /* the states before this one have had their moves made */
    StateNumber layer_end;  /* the first state that is a move farther away */
    uint32_t width;         /* of its keys, in words */
} ShardProgress;

typedef struct {
    alignas(APART) ShardProgress progress;
    Store store;     /* empty while the shard is evicted */
    Journal journal; /* the moves into its states, but for those in the log */
    Block vertices, parents, oddities;
    size_t oddity_count;

    /* What it has on disk; see spill.h. */
    bool is_evicted;
    StateNumber logged;    /* the keys before this one are in the log */
    StateNumber inherited; /* those before this one came from a checkpoint */
    Reel keys, journals, backlog;
    uint64_t backlog_words;
    Block window; /* one stretch of the keys of an evicted shard */
    StateNumber window_start, window_end;
    size_t window_width;
} Shard;

typedef enum { STAGE_EXPLORING, STAGE_EXPLORED, STAGE_WORKING_BACKWARDS, STAGE_SOLVED } Stage;

struct Graph {
    Line *line;
    Budget *budget;
    GraphRequest request;
    GraphSummary *summary;
    const Cluster *cluster;
    Checkpoint *checkpoint;
    const char *spill_folder;
    Budget limits; /* with a checkpoint, those of the budget, which are heeded only where work can be saved */

    Shard *shards; /* this rank's */
    uint32_t shard_bits, shard_count;
    uint32_t rank, ranks;
    Stage stage;
    uint32_t turns;      /* working backwards: the wins of so many turns are the next to be told */
    uint64_t generation; /* of the last checkpoint; 0 before the first */
    uint64_t first_node; /* the budget's count when the graph was begun */
    uint64_t sent;       /* bytes, to other ranks */
    Spool log, overflow;

    Folding folding;
    Packer *packer;
    Word *key;      /* room for one */
    State *scratch; /* room for three */

    GlobalNumber faulty;  /* a state in which the rules went wrong, or in a move from it */
    Error failure;        /* that fault, or a checkpoint's failure */
    bool has_lost_answer; /* a look-up failed for want of memory or of the disk */
};

/* Shards are counted from 0 within a rank by their `index`, and among all ranks by their `address`. */

/* Returns the address of the shard that keeps the keys with this hash. */
static inline uint32_t graph_address_of_hash(const Graph *graph, uint64_t hash) {
    return (uint32_t)((hash >> 32) * (graph->ranks << graph->shard_bits) >> 32);
}

/* Returns the number among all ranks' states of a state of one of this rank's shards. */
static inline GlobalNumber graph_number(const Graph *graph, uint32_t index, StateNumber local) {
    const uint64_t run =
        ((uint64_t)(local >> RUN_BITS) * graph->ranks + graph->rank) << graph->shard_bits | index;
    return run << RUN_BITS | (local & ((1 << RUN_BITS) - 1));
}

typedef struct {
    uint32_t address;
    StateNumber local;
} Whereabouts;

/* Returns the shard that has the state of such a number, and its number there. */
static inline Whereabouts graph_whereabouts(const Graph *graph, GlobalNumber number) {
    uint64_t lap = number >> RUN_BITS >> graph->shard_bits;
    uint32_t address = (uint32_t)(number >> RUN_BITS) & (graph->shard_count - 1);
    if (graph->ranks > 1) {
        address |= (uint32_t)(lap % graph->ranks) << graph->shard_bits;
        lap /= graph->ranks;
    }
    return (Whereabouts){address, (StateNumber)(lap << RUN_BITS | (number & ((1 << RUN_BITS) - 1)))};
}

/* Returns the shard's vertices, by local number. */
static inline Vertex *shard_vertices(const Shard *shard) {
    return shard->vertices.bytes;
}

/* Gives a graph that has no shards 2^`bits` empty ones. Stops the budget without memory. */
bool graph_make_shards(Graph *graph, uint32_t bits);

/* Releases them. */
void graph_free_shards(Graph *graph);

/* Does tasks 0 to `count` - 1 on at most `threads` threads, until the budget stops. */
typedef void GraphTask(void *context, const Worker *worker, uint32_t index);
void graph_run(const Graph *graph, unsigned threads, uint32_t count, GraphTask *task, void *context);

/* Returns how many words the letters of a round should take, where there are about `states` in all. */
size_t graph_round_words(const Graph *graph, uint64_t states);

/* Returns the number of a state on a graph of one rank that has not spilled, or NO_GLOBAL_NUMBER. */
GlobalNumber graph_number_of(Graph *graph, const State *state);

/* The stages, which all ranks go through together. Each returns false on every rank, with the budget stopped,
 * if it stops on any. A fault or a failed file stops it as a lack of memory does, and `failure` or a spool
 * then has the true cause. */
bool graph_explore(Graph *graph);
bool graph_work_backwards(Graph *graph);

/* Calls the reader on rank 0, and on the others answers its look-ups until it is done. */
bool graph_consult(Graph *graph, GraphReader *reader, void *context, Error *error);

/* Takes the way to the faulty state from a graph with parents, and reports the fault with it. */
void graph_report_fault(Graph *graph, Error *error);

#endif
