#define _GNU_SOURCE /* NOLINT: for sched_getaffinity */
#include "runtime/base/threads.h"

#include <sched.h>
#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { STACK_SIZE = 16 << 20, CACHE_LINE = 64 };

/* Aligned, so that two threads never count their nodes in one line of the processor's cache. */
typedef struct {
    alignas(CACHE_LINE) Budget share;
    Worker worker;
    Work *work;
    void *context;
    pthread_t thread;
} Seat;

/* Returns the container's quota in cores, rounded up, or 0 if there is none. */
static unsigned quota(void) {
    FILE *file = fopen("/sys/fs/cgroup/cpu.max", "r");
    if (!file)
        return 0;
    char line[64];
    char *rest = fgets(line, sizeof line, file);
    fclose(file);
    const unsigned long allowed = rest ? strtoul(line, &rest, 10) : 0;
    const unsigned long period = allowed ? strtoul(rest, NULL, 10) : 0;
    return period ? (unsigned)((allowed + period - 1) / period) : 0;
}

unsigned threads_available(void) {
    cpu_set_t allowed;
    const long cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                                           : sysconf(_SC_NPROCESSORS_ONLN);
    const unsigned limit = quota();
    if (limit && limit < cores)
        return limit;
    return cores > 1 ? (unsigned)cores : 1;
}

/* A launcher may have given the process its own cores, or else all of them. */
unsigned threads_available_among(unsigned processes) {
    const unsigned available = threads_available();
    const long share = processes > 1 ? sysconf(_SC_NPROCESSORS_ONLN) / processes : available;
    return share < 1 ? 1 : share < available ? (unsigned)share : available;
}

bool threads_start(pthread_t *thread, void *(*run)(void *argument), void *argument) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    const bool is_started = pthread_attr_setstacksize(&attributes, STACK_SIZE) == 0 &&
                            pthread_create(thread, &attributes, run, argument) == 0;
    pthread_attr_destroy(&attributes);
    return is_started;
}

/* Joining the pool waits for its lock, which is held until the number of threads is known. */
static void *sit(void *argument) {
    Seat *seat = argument;
    budget_join(&seat->share);
    seat->worker.count = seat->share.pool->share_count;
    seat->work(seat->context, &seat->worker);
    budget_leave(&seat->share);
    return NULL;
}

void threads_run(unsigned count, Budget *budget, Work *work, void *context) {
    Seat *seats = count > 1 ? aligned_alloc(alignof(Seat), count * sizeof *seats) : NULL;
    if (!seats) {
        work(context, &(Worker){.count = 1, .budget = budget});
        return;
    }
    BudgetPool pool = {.whole = budget, .lock = PTHREAD_MUTEX_INITIALIZER};
    pthread_mutex_lock(&pool.lock);
    for (; pool.share_count < count; pool.share_count++) {
        Seat *seat = &seats[pool.share_count];
        *seat = (Seat){.share.pool = &pool, .work = work, .context = context};
        seat->worker = (Worker){.index = pool.share_count, .budget = &seat->share};
        if (seat != seats && !threads_start(&seat->thread, sit, seat))
            break;
    }
    pthread_mutex_unlock(&pool.lock);
    sit(&seats[0]);
    for (unsigned i = 1; i < pool.share_count; i++)
        pthread_join(seats[i].thread, NULL);
    pthread_mutex_destroy(&pool.lock);
    free(seats);
}

void threads_dismiss(const Worker *worker) {
    if (worker->count > 1)
        budget_halt(worker->budget, STOP_DISMISSED);
}
