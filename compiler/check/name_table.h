/* A hash table from names to things, in an arena that has `on_failure`. */
#ifndef ABG_CHECK_NAME_TABLE_H
#define ABG_CHECK_NAME_TABLE_H

#include <stdint.h>

#include "runtime/base/arena.h"

typedef struct {
    const char *name;
    void *value;
} NameEntry;

/* Zero is an empty table. */
typedef struct {
    NameEntry *entries;
    uint32_t count, capacity;
} NameTable;

/* Returns what is stored under `name`, or NULL. */
void *name_table_find(const NameTable *table, const char *name);

/* Stores `value` under `name`, which must outlive the table. Returns what it replaces, or NULL. */
void *name_table_store(NameTable *table, Arena *arena, const char *name, void *value);

#endif
