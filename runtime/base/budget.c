#include "runtime/base/budget.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

static const double CHECK_INTERVAL = 0.001;
static const double REPORT_INTERVAL = 0.25;

enum { LONGEST_STRIDE = 1 << 16, PORTIONS = 32 };

void budget_start(Budget *budget) {
    budget->activity = NULL;
    budget->nodes = 0;
    budget->memory = 0;
    budget->stop = STOP_NONE;
    budget->started = budget->checked = budget->reported = clock_read(budget->clock);
    budget->next_check = budget->stride = 1;
}

double budget_seconds(const Budget *budget) {
    return clock_read(budget->clock) - budget->started;
}

bool budget_halt(Budget *budget, Stop stop) {
    if (budget->stop == STOP_NONE)
        budget->stop = stop;
    budget->next_check = 0;
    BudgetPool *pool = budget->pool;
    if (!pool)
        return false;
    pthread_mutex_lock(&pool->lock);
    if (stop == STOP_DISMISSED)
        pool->is_dismissed = true;
    else
        budget_halt(pool->whole, stop);
    pthread_mutex_unlock(&pool->lock);
    return false;
}

/* A node takes from nanoseconds to seconds, so the stride follows the pace of the work. */
static void schedule_check(Budget *budget, double time) {
    if (time - budget->checked < CHECK_INTERVAL && budget->stride < LONGEST_STRIDE)
        budget->stride *= 2;
    else if (time - budget->checked > 4 * CHECK_INTERVAL)
        budget->stride = budget->stride / 4 + 1;
    budget->checked = time;
    budget->next_check = budget->nodes + budget->stride;
    if (budget->node_limit && budget->next_check > budget->node_limit)
        budget->next_check = budget->node_limit + 1;
}

void budget_join(Budget *share) {
    BudgetPool *pool = share->pool;
    pthread_mutex_lock(&pool->lock);
    *share = *pool->whole;
    pthread_mutex_unlock(&pool->lock);
    share->pool = pool;
    share->nodes = share->paid = 0;
    share->next_check = 0;
    share->stride = 1;
}

/* The caller holds the pool's lock. */
static void pay(Budget *share) {
    Budget *whole = share->pool->whole;
    whole->nodes += share->nodes - share->paid;
    share->paid = share->nodes;
    if (share->activity)
        whole->activity = share->activity;
}

void budget_leave(Budget *share) {
    pthread_mutex_lock(&share->pool->lock);
    pay(share);
    pthread_mutex_unlock(&share->pool->lock);
}

static bool check_share(Budget *share) {
    BudgetPool *pool = share->pool;
    Budget *whole = pool->whole;
    pthread_mutex_lock(&pool->lock);
    pay(share);
    if (pool->is_dismissed)
        share->stop = STOP_DISMISSED;
    else if (!budget_check(whole))
        share->stop = whole->stop;
    const uint64_t left = whole->node_limit ? whole->node_limit - whole->nodes : UINT64_MAX;
    pthread_mutex_unlock(&pool->lock);
    if (share->stop != STOP_NONE) {
        share->next_check = 0;
        return false;
    }
    schedule_check(share, clock_read(share->clock));
    /* A thread that is kept waiting leaves its portion unpaid, and the others spend it again. */
    const uint64_t portion = left / pool->share_count / PORTIONS + 1;
    share->next_check = share->nodes + (portion < share->stride ? portion : share->stride);
    return true;
}

bool budget_check(Budget *budget) {
    if (budget->stop != STOP_NONE)
        return false;
    if (budget->pool)
        return check_share(budget);
    if (budget->interrupted && __atomic_load_n(budget->interrupted, __ATOMIC_RELAXED))
        return budget_halt(budget, STOP_INTERRUPT);
    if (budget->node_limit && budget->nodes > budget->node_limit)
        return budget_halt(budget, STOP_NODES);
    const double time = clock_read(budget->clock);
    if (budget->time_limit > 0 && time - budget->started >= budget->time_limit)
        return budget_halt(budget, STOP_TIME);
    if (budget->report && time - budget->reported >= REPORT_INTERVAL) {
        budget->reported = time;
        budget->report(budget);
    }
    schedule_check(budget, time);
    return true;
}

bool budget_reserve(Budget *budget, size_t bytes) {
    BudgetPool *pool = budget->pool;
    if (pool) {
        pthread_mutex_lock(&pool->lock);
        const bool is_reserved = budget_reserve(pool->whole, bytes);
        budget->memory = pool->whole->memory;
        pthread_mutex_unlock(&pool->lock);
        return is_reserved || budget_halt(budget, STOP_MEMORY);
    }
    const size_t limit = budget->memory_limit ? budget->memory_limit : SIZE_MAX;
    if (bytes > limit - budget->memory)
        return budget_halt(budget, STOP_MEMORY);
    budget->memory += bytes;
    return true;
}

void budget_release(Budget *budget, size_t bytes) {
    BudgetPool *pool = budget->pool;
    if (!pool) {
        budget->memory -= bytes;
        return;
    }
    pthread_mutex_lock(&pool->lock);
    budget_release(pool->whole, bytes);
    budget->memory = pool->whole->memory;
    pthread_mutex_unlock(&pool->lock);
}

bool budget_error(const Budget *budget, Error *error) {
    switch (budget->stop) {
    case STOP_TIME:
        return error_set(error, ERROR_BUDGET, "the time ran out after %g s (see --time)", budget->time_limit);
    case STOP_NODES:
        return error_set(error, ERROR_BUDGET, "the %" PRIu64 " nodes ran out (see --nodes)",
                         budget->node_limit);
    case STOP_MEMORY:
        return error_set(error, ERROR_BUDGET, "the memory ran out, with a budget of %zu MB (see --memory)",
                         budget->memory_limit >> 20);
    default: return error_set(error, ERROR_BUDGET, "interrupted");
    }
}

/* Returns the lesser of `bytes` and the number in the file, if it has one. */
static size_t limit_by_file(size_t bytes, const char *path) {
    FILE *file = fopen(path, "r");
    if (!file)
        return bytes;
    char digits[32];
    const unsigned long long limit = fgets(digits, sizeof digits, file) ? strtoull(digits, NULL, 10) : 0;
    fclose(file);
    return limit && limit < bytes ? (size_t)limit : bytes;
}

size_t budget_safe_memory(void) {
    const long pages = sysconf(_SC_PHYS_PAGES);
    size_t bytes = pages > 0 ? (size_t)pages * (size_t)sysconf(_SC_PAGESIZE) : (size_t)1 << 31;
    bytes = limit_by_file(bytes, "/sys/fs/cgroup/memory.max");
    bytes = limit_by_file(bytes, "/sys/fs/cgroup/memory/memory.limit_in_bytes");
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur < bytes)
        bytes = limit.rlim_cur;
    return bytes / 2;
}
