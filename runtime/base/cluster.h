/* Processes that share one piece of work, perhaps on many machines. Each is called a rank.
 *
 * Every function here is collective: all ranks call it, in the same order, from their main threads. A
 * NULL cluster is one process alone, so work is written once for both. */
#ifndef ABG_BASE_CLUSTER_H
#define ABG_BASE_CLUSTER_H

#include "runtime/base/budget.h"
#include "runtime/base/text.h"

typedef enum { COMBINE_SUM, COMBINE_GREATEST } Combination;

/* Words for each rank, or from each. The counts and the starts are in words, by rank. */
typedef struct {
    uint64_t *words;
    int *counts, *starts;
} Parcels;

/* What a transport supplies. If it loses a rank, it ends them all. */
typedef struct {
    unsigned rank, size;
    unsigned neighbours; /* the ranks on this machine, this one included */
    void (*combine)(uint64_t *values, size_t count, Combination combination);
    void (*broadcast)(void *bytes, size_t length, unsigned sender);
    void (*swap)(const uint64_t *sent, uint64_t *received, size_t each); /* so many words for each rank */
    void (*exchange)(Parcels sent, Parcels received);
} Cluster;

/* Return this process's number from 0, and how many there are. Neither is collective. */
static inline unsigned cluster_rank(const Cluster *cluster) {
    return cluster ? cluster->rank : 0;
}
static inline unsigned cluster_size(const Cluster *cluster) {
    return cluster ? cluster->size : 1;
}

/* Replaces each value by the sum, or the greatest, of all ranks' values. They are below 2^63. */
void cluster_combine(const Cluster *cluster, uint64_t *values, size_t count, Combination combination);

/* The same for one value. */
uint64_t cluster_sum(const Cluster *cluster, uint64_t value);
uint64_t cluster_greatest(const Cluster *cluster, uint64_t value);

/* Gives every rank the sender's bytes. */
void cluster_broadcast(const Cluster *cluster, void *bytes, size_t length, unsigned sender);

/* Returns whether all is well on every rank. If not, all get the error of the first that failed. */
bool cluster_agree(const Cluster *cluster, bool is_well, Error *error);

/* Stops every rank's budget if any has stopped. Returns whether work may go on. */
bool cluster_goes_on(const Cluster *cluster, Budget *budget);

/* Appends the other ranks' texts to rank 0's, in order. Fails on all if any has lacked memory. */
bool cluster_gather(const Cluster *cluster, Text *text, Error *error);

#endif
