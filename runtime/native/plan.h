/* What is decided before code is made: which functions are needed, what each touches, which to inline. */
#ifndef ABG_NATIVE_PLAN_H
#define ABG_NATIVE_PLAN_H

#include "runtime/ir/program.h"

/* A place is something that code may keep in a register: one of these, or a field of the state. */
enum { PLACE_RANDOM, PLACE_MOVE_COUNT, PLACE_HASH, PLACE_FIRST_FIELD };

/* A longer array always stays in the state. A longer key is not built in registers. */
enum { MAX_CACHED_ARRAY_SIZE = 64, MOST_KEY_WORDS = 48 };

/* The sets hold places, and cover the function's callees too. */
typedef struct {
    Word *uses;    /* read or written */
    Word *writes;  /* written, if only within a trial */
    Word *changes; /* may differ on return */
    uint32_t call_sites;
    uint64_t cost;   /* about how many instructions it has, with those inlined into it */
    uint32_t height; /* how deeply they nest */
    uint32_t chain;  /* functions in its longest chain of calls, up to the next recursive one */
    bool is_inlined;
    bool reaches_recursion;
} Summary;

typedef struct {
    const Program *program;
    uint32_t place_count, place_words;
    Summary *summaries; /* one a function; zero for those not reached */
    uint32_t *reached;  /* callees before their callers, recursive ones aside */
    uint32_t reached_count;
    uint32_t longest_chain;
    bool keeps_hash; /* see running_hash.h */
} Plan;

/* Plans an entry. `arena` owns the plan, and must have `on_failure`. */
Plan plan_make(const Program *program, Entry entry, Arena *arena);

/* Returns whether the field's share of the hash is kept up as it is written. */
bool plan_hashes(const Plan *plan, const Field *field);

/* Returns at most how many words of the history's key hold the other fields. */
uint64_t plan_key_words(const Plan *plan);

/* Adds to `changes` the places that the block opened by `opening` may change. */
void plan_block_changes(const Plan *plan, const Instruction *opening, Word *changes);

#endif
