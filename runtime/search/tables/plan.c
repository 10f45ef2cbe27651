#include "runtime/search/tables/plan.h"

#include <inttypes.h>

enum {
    LEAST_SAMPLES = 64,
    MOST_SAMPLES = 2048,
    ENTRIES_A_SAMPLE = 256,
    TABLE_OVERHEAD = 10000, /* what any table costs, in nodes */
    PLANNED = UINT32_MAX / 2,
};

/* Tarjan's search for strongly connected components, which gives them in the order wanted. */
typedef struct {
    TablePlan *plan;
    const Builders *builders;
    uint64_t most_nodes;
    Error *error;
    MaterialTable *open[MOST_TABLES];
    uint32_t open_count;
} Planner;

static bool sample(Sweeper *sweeper, MaterialTable *table, Budget *budget) {
    const uint32_t size = table->index.size;
    const uint32_t wanted = size / ENTRIES_A_SAMPLE + LEAST_SAMPLES;
    const uint32_t count = size < wanted ? size : wanted < MOST_SAMPLES ? wanted : MOST_SAMPLES;
    Random random = random_from_seed(size);
    sweeper_begin(sweeper, table, budget);
    for (uint32_t i = 0; i < count && sweeper->snag == SNAG_NONE; i++)
        sweep_entry(sweeper, count == size ? i : random_below(&random, size));
    table->moves = (double)sweeper->moves / count;
    table->open_moves = (double)sweeper->open_moves / count;
    table->is_sampled = sweeper->snag == SNAG_NONE;
    return table->is_sampled;
}

/* Counts the memory of building these tables while all that have been met are held. */
static bool afford(Planner *planner, MaterialTable *const *tables, size_t count) {
    const Budget *budget = planner->builders->budget;
    EndgameCost *cost = &planner->plan->cost;
    double entries = 0;
    double open_moves = 0;
    for (size_t i = 0; i < count; i++) {
        entries += tables[i]->index.size;
        open_moves += tables[i]->index.size * tables[i]->open_moves;
    }
    const double memory = (double)cost->entries + build_memory(entries, open_moves);
    if (entries > MOST_ENTRIES)
        return error_set(planner->error, ERROR_INPUT, "the endgame tables would have too many entries");
    if (budget->memory_limit && memory > (double)(budget->memory_limit - budget->memory))
        return error_set(
            planner->error, ERROR_INPUT,
            "the endgame tables would need at least %.0f MB, with a budget of %zu MB (see --memory)",
            memory / (1 << 20) + 1, budget->memory_limit >> 20);
    if (memory > (double)cost->memory)
        cost->memory = (size_t)memory;
    return true;
}

bool table_plan_refuse_count(Error *error) {
    return error_set(error, ERROR_INPUT, "there would be more than %d endgame tables", MOST_TABLES);
}

static bool count_cost(Planner *planner, MaterialTable *table) {
    EndgameCost *cost = &planner->plan->cost;
    if (++cost->tables > MOST_TABLES)
        return table_plan_refuse_count(planner->error);
    cost->entries += table->index.size;
    if (!afford(planner, &table, 1) ||
        (!table->is_sampled && !sample(planner->builders->sweepers, table, planner->builders->budget)))
        return false;
    cost->nodes += (uint64_t)(table->index.size * table->moves) + TABLE_OVERHEAD;
    if (cost->nodes > planner->most_nodes)
        return error_set(planner->error, ERROR_INPUT,
                         "the endgame tables would take more than %" PRIu64 " nodes", planner->most_nodes);
    return afford(planner, &table, 1);
}

static bool close_batch(Planner *planner, const MaterialTable *last) {
    TablePlan *plan = planner->plan;
    const uint32_t first = plan->table_count;
    for (MaterialTable *table = NULL; table != last;) {
        table = planner->open[--planner->open_count];
        table->least_order = PLANNED;
        plan->tables[plan->table_count++] = table;
    }
    plan->batch_ends[plan->batch_count++] = plan->table_count;
    return afford(planner, plan->tables + first, plan->table_count - first);
}

static bool visit(Planner *planner, MaterialTable *table) {
    const uint32_t this_plan = planner->builders->library->plan_count;
    if (table_is_solved(table) || table->plan == this_plan)
        return true;
    if (!count_cost(planner, table))
        return false;
    table->plan = this_plan;
    table->order = table->least_order = (uint32_t)planner->plan->cost.tables;
    planner->open[planner->open_count++] = table;
    for (const Need *need = table->needs; need; need = need->next) {
        if (!visit(planner, need->table))
            return false;
        if (!table_is_solved(need->table) && need->table->least_order < table->least_order)
            table->least_order = need->table->least_order;
    }
    return table->least_order < table->order || close_batch(planner, table);
}

bool table_plan_make(TablePlan *plan, const Builders *builders, const MaterialTable *root,
                     uint64_t most_nodes, Error *error) {
    Planner planner = {.plan = plan, .builders = builders, .most_nodes = most_nodes, .error = error};
    plan->table_count = plan->batch_count = 0;
    plan->cost = (EndgameCost){0};
    builders->library->plan_count++;
    for (const Need *need = root->needs; need; need = need->next)
        if (!visit(&planner, need->table))
            return false;
    return true;
}
