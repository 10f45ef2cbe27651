/* What long work may use beyond one process's memory: other ranks, a checkpoint and the disk. */
#ifndef ABG_SEARCH_FACILITIES_H
#define ABG_SEARCH_FACILITIES_H

#include "runtime/search/storage/checkpoint.h"

/* Zero is none of them. */
typedef struct {
    const Cluster *cluster;
    Checkpoint *checkpoint;
    const char *spill_folder; /* for what outgrows the budget's memory */

    /* The work fills in the rest. */
    uint64_t *rank_states;  /* the states between turns that each rank held, if this is not NULL */
    uint64_t written, sent; /* bytes to the disk and to other ranks, by all ranks */
} Facilities;

#endif
