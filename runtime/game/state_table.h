/* An exact table of whole states, each with a tag, numbered from 0 in the order in which they were added. */
#ifndef ABG_GAME_STATE_TABLE_H
#define ABG_GAME_STATE_TABLE_H

#include "runtime/base/budget.h"
#include "runtime/ir/program.h"

#define NO_ENTRY UINT32_MAX

/* Start with `program` and `budget`, which is charged for its memory. */
typedef struct {
    const Program *program;
    Budget *budget;
    uint32_t count, capacity;
    Word *entries;   /* each is a value, a tag and a state's identity */
    uint64_t *slots; /* twice the capacity: 0, or a hash in the high half and a number plus 1 in the low */
} StateTable;

/* Returns the number of a state with a tag, or NO_ENTRY. */
uint32_t state_table_find(const StateTable *table, const State *state, uint64_t tag);

/* The same, but it adds a new one with the value 0. NO_ENTRY means that the budget has stopped. */
uint32_t state_table_add(StateTable *table, const State *state, uint64_t tag);

/* Returns an entry's value, to read or to write until the next is added. */
uint64_t *state_table_value(const StateTable *table, uint32_t number);

/* Overwrites the identity of `state` with an entry's. */
void state_table_fetch(const StateTable *table, uint32_t number, State *state);

/* Releases its memory, and leaves it empty. */
void state_table_free(StateTable *table);

#endif
