/* Solves tables whose moves lead only to each other and to solved tables. */
#ifndef ABG_SEARCH_TABLES_BUILD_H
#define ABG_SEARCH_TABLES_BUILD_H

#include "runtime/search/tables/sweep.h"

/* The threads that build. Each sweeper is zero until it is first needed, except the first. */
typedef struct {
    Library *library;
    const Game *game;
    Budget *budget;
    Sweeper *sweepers;
    unsigned thread_count;
} Builders;

/* Returns about how many bytes it takes to build tables with so many entries and open moves. */
double build_memory(double entries, double open_moves);

/* Solves the tables and stores them in the cache. If it fails, they are left unsolved, and the first
 * sweeper has the snag. */
bool build_tables(const Builders *builders, MaterialTable *const *tables, size_t count);

#endif
