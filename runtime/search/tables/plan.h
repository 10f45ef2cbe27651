/* Which tables to build, in what order, and at what cost. It is learned from a sample of each table's
 * entries, so a rare move may be missed. Building then finds it, and the plan is made again. */
#ifndef ABG_SEARCH_TABLES_PLAN_H
#define ABG_SEARCH_TABLES_PLAN_H

#include "runtime/search/endgame.h"
#include "runtime/search/tables/build.h"

/* Tables that lead to each other, as when a captured piece can be dropped, are built in one batch. */
typedef struct {
    MaterialTable *tables[MOST_TABLES];
    uint32_t batch_ends[MOST_TABLES]; /* each batch needs only those before it */
    uint32_t table_count, batch_count;
    EndgameCost cost;
} TablePlan;

/* Plans for the needs of `root`. Fails if the first sweeper meets a snag; or else with an error, if the
 * tables are too many or would take more than `most_nodes` or the memory that is left. */
bool table_plan_make(TablePlan *plan, const Builders *builders, const MaterialTable *root,
                     uint64_t most_nodes, Error *error);

/* Sets the error that says that the tables would be too many. Returns false. */
bool table_plan_refuse_count(Error *error);

#endif
