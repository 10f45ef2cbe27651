/* Limits on a piece of work: time, nodes, memory and the user's patience. One thread uses it;
 * threads.h shares one among several. */
#ifndef ABG_BASE_BUDGET_H
#define ABG_BASE_BUDGET_H

#include <pthread.h>
#include <signal.h>
#include <stddef.h>
#include <stdint.h>

#include "runtime/base/clock.h"
#include "runtime/base/error.h"

typedef enum { STOP_NONE, STOP_TIME, STOP_NODES, STOP_MEMORY, STOP_INTERRUPT, STOP_DISMISSED } Stop;

typedef struct Budget Budget;

/* A budget that threads draw on, each through a share of its own. */
typedef struct {
    Budget *whole;
    pthread_mutex_t lock;
    unsigned share_count;
    bool is_dismissed;
} BudgetPool;

/* Set the limits, where zero means none, and call budget_start(). */
struct Budget {
    double time_limit; /* in seconds */
    uint64_t node_limit;
    size_t memory_limit;                      /* in bytes */
    const volatile sig_atomic_t *interrupted; /* the work stops once it is not 0; may be NULL */
    void (*report)(const Budget *budget);     /* told of progress a few times a second; may be NULL */
    void *context;                            /* for `report` */
    const Clock *clock;                       /* NULL for the system's */

    const char *activity; /* what the work is doing now, for `report`; may be NULL */
    uint64_t nodes;
    size_t memory;
    Stop stop; /* the first limit that was met */

    double started, checked, reported;
    uint64_t next_check, stride; /* the clock is read every `stride` nodes */

    BudgetPool *pool; /* NULL unless this is a share */
    uint64_t paid;    /* of a share's nodes, those that the whole has counted */
};

/* Starts the clock, with no nodes spent and no memory held. */
void budget_start(Budget *budget);

/* Start and end a share, which is zero but for its pool. It shows the whole's limits and clock. */
void budget_join(Budget *share);
void budget_leave(Budget *share);

/* Returns the seconds since the start. */
double budget_seconds(const Budget *budget);

/* Tests every limit now, and reports progress if that is due. Returns whether work may go on. */
bool budget_check(Budget *budget);

/* Counts nodes, cheaply enough for an inner loop. Returns whether work may go on. */
static inline bool budget_spend(Budget *budget, uint64_t nodes) {
    budget->nodes += nodes;
    return budget->nodes < budget->next_check || budget_check(budget);
}

/* Counts memory that is about to be used. Returns false, and stops the work, if it is too much. */
bool budget_reserve(Budget *budget, size_t bytes);

/* Gives back memory that was reserved. */
void budget_release(Budget *budget, size_t bytes);

/* Stops the work, unless it has stopped already. Returns false. */
bool budget_halt(Budget *budget, Stop stop);

/* Sets an ERROR_BUDGET that says why the work stopped. Returns false. */
bool budget_error(const Budget *budget, Error *error);

/* Returns a share of the memory of this machine, or of its container, that is safe to fill. */
size_t budget_safe_memory(void);

#endif
