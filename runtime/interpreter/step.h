/* The interpreter's own code: small steps on two accumulators, which fuse into long sequences. */
#ifndef ABG_INTERPRETER_STEP_H
#define ABG_INTERPRETER_STEP_H

#include <stdbool.h>
#include <stdint.h>

typedef enum {
#define ACTION(name, kind, uses, changes, a, b) ACTION_##name,
#include "runtime/interpreter/actions.def"
#undef ACTION
    ACTION_TOTAL
} Action;

typedef enum { ACCUMULATOR_NONE, ACCUMULATOR_WORD, ACCUMULATOR_WIDE, ACCUMULATOR_BOTH } Accumulators;
typedef enum { ROLE_NONE, ROLE_READ, ROLE_WRITTEN, ROLE_TARGET, ROLE_NUMBER } Role;

/* The step after a final one is reached only by a jump. */
typedef enum { CONDUCT_PURE, CONDUCT_EFFECT, CONDUCT_FINAL } Conduct;

typedef struct {
    Conduct conduct;
    Accumulators uses, changes;
    Role a, b;
} ActionInfo;

/* By action. */
extern const ActionInfo ACTION_INFO[ACTION_TOTAL];

/* While a function is decoded, a cell is a Place and a target is a label's number. Once it is laid
 * out, a cell is an index and a target is a signed distance in bytes. */
typedef struct {
    uint16_t handler; /* the action, or ACTION_TOTAL plus the number of a sequence that starts here */
    uint16_t action;
    uint32_t a, b;
} Step;

/* A pool in the top bits, and an index into it. The shared pool is the interpreter's cells as they
 * stand. The others make up the function's frame, whose size is not known until it is decoded. */
typedef uint32_t Place;
typedef enum { POOL_SHARED, POOL_WORDS, POOL_WIDE_SETS, POOL_STATES, POOL_COUNT } Pool;
enum { POOL_SHIFT = 30 };

/* Make a place, and take it apart. */
static inline Place place_in(Pool pool, uint32_t index) {
    return (Place)pool << POOL_SHIFT | index;
}
static inline Pool place_pool(Place place) {
    return (Pool)(place >> POOL_SHIFT);
}
static inline uint32_t place_index(Place place) {
    return place & ((UINT32_C(1) << POOL_SHIFT) - 1);
}

/* Zero is an empty list. */
typedef struct {
    Step *steps;
    uint32_t count, capacity;
} StepList;

/* A function in steps, before it is laid out. Its arguments are the first two words of its frame. */
typedef struct {
    StepList list;
    uint32_t label_count;
    uint32_t pool_sizes[POOL_COUNT];
} Script;

/* Appends a step. Returns false without memory. */
bool step_list_add(StepList *list, Action action, uint32_t a, uint32_t b);

#endif
