/* One LLVM function in the making, and where it keeps things.
 *
 * A small place that the routine writes is cached in a variable, which LLVM turns into registers. The
 * state and the machine are brought up to date only for a call, for the history and on return. */
#ifndef ABG_NATIVE_ROUTINE_H
#define ABG_NATIVE_ROUTINE_H

#include "runtime/native/plan.h"
#include "runtime/native/sets.h"

/* What the routines of a module share. Constants and functions are NULL until first needed. */
typedef struct {
    const Emitter *emitter;
    const Program *program;
    const SetForm *sets;
    Arena *arena;
    Plan plan;
    Value *tables, *constant_sets, *functions;
    Value empty_set;
    const Word *factors; /* where a hash is kept: the history's, for each word of the state */
    Value factor_table;
    uint32_t key_words;
} Unit;

typedef struct {
    Unit *unit;
    const Emitter *emitter;
    Value machine, state, scratch;
    Value spare;   /* a word that is never read */
    Value *caches; /* one a place; NULL for one that is used where it lives */
    Word *stale;   /* the places whose homes need writing on return */
    uint64_t scratch_used, scratch_peak;
} Routine;

/* A loop over the members of a set as it was on entry. */
typedef struct {
    Value point;
    Label next, exit;
} MemberLoop;

/* Starts `function`, which has a NativeEntry's parameters and the effects of `summary`. With
 * `keeps_state` it never writes to the caller's state, even for a while. */
Routine routine_begin(Unit *unit, Value function, const Summary *summary, bool keeps_state);

/* Writes back what is cached and returns `result`. */
void routine_end(Routine *routine, Value result);

/* Returns the address of a member of the machine. */
#define MACHINE_MEMBER(routine, member)                                                                      \
    emit_offset((routine)->emitter, (routine)->machine, offsetof(Machine, member))

/* Returns the address at which a place is now read and written. */
Value routine_place(const Routine *routine, Point place);

/* Read and write the set at `address`, which lies within that of `place`. */
Value routine_load_set(const Routine *routine, Point place, Value address);
void routine_store_set(const Routine *routine, Point place, Value address, Value set);

/* Returns the type of one of a field's integers. */
LLVMTypeRef routine_integer_type(const Routine *routine, const Field *field);

/* Copy the cached ones among `places`, or among the fields, to their homes; and back. */
void routine_flush(Routine *routine, const Word *places);
void routine_flush_state(Routine *routine);
void routine_reload(Routine *routine, const Word *places);

/* Returns a copy of a place that the routine writes, and puts such a copy back. */
Value routine_save(Routine *routine, Point place);
void routine_restore(Routine *routine, Point place, Value copy);

/* Returns the address of room for a set. Like a copy, it lasts until `scratch_used` is wound back. */
Value routine_new_set(Routine *routine);

/* Returns a set constant in the unit's form; the second, the empty set. */
Value routine_constant_set(const Routine *routine, Operand constant);
Value routine_empty_set(const Routine *routine);

/* Return a table's entry, or 0 or the empty set if it has none at `index`. */
Value routine_table_number(const Routine *routine, uint32_t table, Value index);
Value routine_table_set(const Routine *routine, uint32_t table, Value index);

/* What is emitted between these runs with the loop's `point` at each member, rising. */
MemberLoop routine_each(Routine *routine, Value set);
void routine_end_each(const Routine *routine, const MemberLoop *loop);

#endif
