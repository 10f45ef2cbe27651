#include "compiler/check/name_table.h"

#include <string.h>

#include "runtime/base/hash.h"

enum { FIRST_CAPACITY = 16 };

static NameEntry *entry_for(const NameTable *table, const char *name) {
    const uint32_t mask = table->capacity - 1;
    uint32_t place = (uint32_t)hash_bytes(name, strlen(name)) & mask;
    while (table->entries[place].name && strcmp(table->entries[place].name, name) != 0)
        place = (place + 1) & mask;
    return &table->entries[place];
}

static void grow(NameTable *table, Arena *arena) {
    const NameTable old = *table;
    table->capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
    table->entries = ARENA_ARRAY(arena, NameEntry, table->capacity);
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.entries[i].name)
            *entry_for(table, old.entries[i].name) = old.entries[i];
}

void *name_table_find(const NameTable *table, const char *name) {
    return table->capacity ? entry_for(table, name)->value : NULL;
}

void *name_table_store(NameTable *table, Arena *arena, const char *name, void *value) {
    if (2 * table->count >= table->capacity)
        grow(table, arena);
    NameEntry *entry = entry_for(table, name);
    void *replaced = entry->value;
    table->count += !entry->name;
    *entry = (NameEntry){name, value};
    return replaced;
}
