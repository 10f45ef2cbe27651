/* Work on several threads, within one budget. */
#ifndef ABG_BASE_THREADS_H
#define ABG_BASE_THREADS_H

#include <pthread.h>

#include "runtime/base/budget.h"

/* One of the threads of threads_run(). */
typedef struct {
    unsigned index, count; /* `index` is below `count`, and 0 is the caller's own thread */

    /* This thread's share, used like any budget. Its nodes and memory count towards the whole, and
     * once one share stops the others do so at their next check, within about a millisecond. */
    Budget *budget;
} Worker;

typedef void Work(void *context, const Worker *worker);

/* Returns how many cores this process may use, at least 1. It heeds affinity and a container's quota. */
unsigned threads_available(void);

/* The same for one of so many processes that share this machine. */
unsigned threads_available_among(unsigned processes);

/* Runs `work` on `count` threads at once, or on fewer if the system refuses some, and waits for them.
 * Afterwards `budget` has their nodes, their memory and the first limit that was met. Memory that one
 * share reserves may be released through another, or later through `budget`. A lone worker is given
 * `budget` itself, so its node counts are exact; several may pass a node limit by a little. */
void threads_run(unsigned count, Budget *budget, Work *work, void *context);

/* Ends the run early, as when the answer is found: the other workers' shares stop with
 * STOP_DISMISSED, and the whole budget goes on. The caller should return too. */
void threads_dismiss(const Worker *worker);

/* Starts one thread with a stack fit for any search. Returns whether it started. */
bool threads_start(pthread_t *thread, void *(*run)(void *argument), void *argument);

#endif
