#include <criterion/criterion.h>
#include <stdatomic.h>

#include "runtime/base/threads.h"

TestSuite(threads, .timeout = 60);

enum { WORKERS = 4 };

static void spend_a_thousand(void *context, const Worker *worker) {
    atomic_fetch_or((atomic_uint *)context, 1U << worker->index | 1U << worker->count);
    for (int i = 0; i < 1000; i++)
        budget_spend(worker->budget, 1);
    budget_reserve(worker->budget, 10);
}

static void spend_all(void *context, const Worker *worker) {
    if (context && worker->index == 1)
        threads_dismiss(worker);
    while (budget_spend(worker->budget, 1)) {
    }
}

static void overdraw_memory(void *context, const Worker *worker) {
    budget_reserve(worker->budget, 40);
    spend_all(context, worker);
}

Test(threads, every_worker_runs_and_the_whole_counts_what_they_spend) {
    Budget budget = {0};
    budget_start(&budget);
    atomic_uint seen = 0;
    threads_run(WORKERS, &budget, spend_a_thousand, &seen);
    cr_expect_eq(seen, (2U << WORKERS) - 1);
    cr_expect_eq(budget.nodes, 1000 * WORKERS);
    cr_expect_eq(budget.memory, 10 * WORKERS);
    cr_expect_eq(budget.stop, STOP_NONE);
}

Test(threads, a_limit_on_the_whole_stops_every_worker) {
    Budget nodes = {.node_limit = 100000};
    budget_start(&nodes);
    threads_run(WORKERS, &nodes, spend_all, NULL);
    cr_expect_eq(nodes.stop, STOP_NODES);
    cr_expect(nodes.nodes > 100000 && nodes.nodes < 150000);

    Budget memory = {.memory_limit = 150};
    budget_start(&memory);
    threads_run(WORKERS, &memory, overdraw_memory, NULL);
    cr_expect_eq(memory.stop, STOP_MEMORY);
    cr_expect_eq(memory.memory, 120);
}

Test(threads, dismissal_stops_the_workers_and_not_the_whole) {
    Budget budget = {0};
    budget_start(&budget);
    threads_run(WORKERS, &budget, spend_all, &budget);
    cr_expect(budget_check(&budget));
}
