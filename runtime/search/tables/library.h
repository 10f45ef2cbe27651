/* The tables of a game that have been asked for, solved or not, by material. */
#ifndef ABG_SEARCH_TABLES_LIBRARY_H
#define ABG_SEARCH_TABLES_LIBRARY_H

#include "runtime/search/graph/store.h"
#include "runtime/search/tables/index.h"
#include "runtime/search/tables/ratings.h"

enum { MOST_TABLES = 2048 /* that are planned at once */ };

typedef struct MaterialTable MaterialTable;

/* One of the unsolved tables to which a table's moves lead. */
typedef struct Need Need;
struct Need {
    MaterialTable *table;
    Need *next;
};

struct MaterialTable {
    MaterialIndex index;
    CacheKey key;
    Ratings ratings; /* none until it is solved */

    Need *needs;       /* as far as they are known */
    bool is_sampled;   /* the next two are filled in */
    double moves;      /* made from an entry, on average */
    double open_moves; /* those that lead to unsolved tables */

    uint32_t plan, order, least_order; /* for the planner */
    StateNumber first;                 /* while it is being built, its first vertex; otherwise 0 */
};

/* How the states of one material are looked up. Its table and locator are NULL if it is too large. */
typedef struct {
    const Word *material;
    MaterialTable *table;
    const Locator *locator;
} MaterialView;

/* Pointers by material. */
typedef struct {
    Store materials;
    Block pointers;
} Register;

typedef struct {
    Census census;
    Symmetries *symmetries;
    CacheKey rules;
    uint32_t plan_count;

    pthread_mutex_t lock; /* guards all below, and the tables' needs */
    Arena arena;
    State *scratch;
    Register views, tables;
} Library;

/* Opens an empty library. Returns false without memory. Either way it is to be closed. */
bool library_open(Library *library, Referee *referee);

/* Returns the view of a material, or NULL if the memory has run out. The first time, it looks for the table
 * in the cache. Threads may call it at once. */
const MaterialView *library_view(Library *library, const Word *material, Budget *budget);

/* Notes that `table` needs another. Returns that one's place among its needs, from 1, or 0 if the memory has
 * run out. Threads may call it at once. */
size_t library_add_need(Library *library, MaterialTable *table, MaterialTable *needed, Budget *budget);

/* Forgets every view and table, as is needed when the census changes. */
void library_clear(Library *library, Budget *budget);

/* Releases its memory. */
void library_close(Library *library, Budget *budget);

/* Returns whether the table's ratings are at hand. */
static inline bool table_is_solved(const MaterialTable *table) {
    return table->ratings.count;
}

#endif
