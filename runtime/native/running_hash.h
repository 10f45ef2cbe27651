/* Incremental hashing. The history's hash is a sum over the state's words, so a store into a long array
 * changes it by one product. The share of those arrays is kept up in PLACE_HASH. */
#ifndef ABG_NATIVE_RUNNING_HASH_H
#define ABG_NATIVE_RUNNING_HASH_H

#include "runtime/native/routine.h"

/* Works out the arrays' share of the present state. The plan keeps a hash. */
void running_hash_begin(Routine *routine);

/* Comes before `value` is stored in a hashed field's element `index`, which exists and is at `address`. */
void running_hash_update(const Routine *routine, const Field *field, Value index, Value address, Value value);

/* Returns the history's factor for the state's word at `offset`, after running_hash_begin(). */
Word running_hash_factor(const Unit *unit, uint32_t offset);

#endif
