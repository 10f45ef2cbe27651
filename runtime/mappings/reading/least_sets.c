/* The least sets that meet a premise, worked out on Minato's zero-suppressed decision diagrams. */
#include "runtime/mappings/reading/premise.h"

enum { MOST_STEPS = 3000000, MOST_READ_SETS = 100000, TABLE_BITS = 18 };

/* A family of sets, none of which lies within another. NEVER has no set, and ALWAYS the empty one. */
typedef uint32_t Diagram;

/* The sets without the highest cell of any, and what is left of those with it. */
typedef struct {
    Point cell;
    Diagram without, with;
    Diagram next; /* in its bucket */
} Fork;

typedef enum { EITHER = 1, BOTH, SIFT } Operation;

typedef struct {
    Operation operation;
    Diagram left, right, result;
} Memo;

typedef struct {
    const Premises *premises;
    Fork *forks;
    uint32_t fork_count, steps;
    Diagram *buckets;
    Memo *memos;
} Diagrams;

static uint32_t place_of(uint32_t first, uint32_t second, uint32_t third) {
    const uint64_t scatter = UINT64_C(0x9e3779b97f4a7c15);
    return (uint32_t)(((first * scatter + second) * scatter + third) * scatter >> (WORD_BITS - TABLE_BITS));
}

static Diagram add_fork(Diagrams *diagrams, Fork fork) {
    ARENA_APPEND(diagrams->premises->arena, diagrams->forks, diagrams->fork_count, fork);
    return diagrams->fork_count - 1;
}

static Diagram diagram_of(Diagrams *diagrams, Point cell, Diagram without, Diagram with) {
    if (with == NEVER)
        return without;
    Diagram *bucket = &diagrams->buckets[place_of((uint32_t)cell, without, with)];
    for (Diagram known = *bucket; known; known = diagrams->forks[known].next) {
        const Fork *fork = &diagrams->forks[known];
        if (fork->cell == cell && fork->without == without && fork->with == with)
            return known;
    }
    *bucket = add_fork(diagrams, (Fork){cell, without, with, *bucket});
    return *bucket;
}

static Fork split(const Diagrams *diagrams, Diagram diagram, Point cell) {
    return diagrams->forks[diagram].cell == cell ? diagrams->forks[diagram] : (Fork){.without = diagram};
}

static Diagram combine(Diagrams *diagrams, Operation operation, Diagram left, Diagram right);

/* The least sets among those of either, and among the unions of one set from each. */
static Diagram either(Diagrams *diagrams, Diagram left, Diagram right) {
    if (left == NEVER || right == ALWAYS || left == right)
        return right;
    return right == NEVER || left == ALWAYS ? left : combine(diagrams, EITHER, left, right);
}

static Diagram both(Diagrams *diagrams, Diagram left, Diagram right) {
    if (left == NEVER || right == ALWAYS || left == right)
        return left;
    return right == NEVER || left == ALWAYS ? right : combine(diagrams, BOTH, left, right);
}

/* The sets that hold none of the sieve's. */
static Diagram sift(Diagrams *diagrams, Diagram sets, Diagram sieve) {
    while (sets > ALWAYS && diagrams->forks[sieve].cell > diagrams->forks[sets].cell)
        sieve = diagrams->forks[sieve].without;
    if (sets == NEVER || sieve == ALWAYS || sets == sieve)
        return NEVER;
    return sieve == NEVER || sets == ALWAYS ? sets : combine(diagrams, SIFT, sets, sieve);
}

static Diagram combine_forks(Diagrams *diagrams, Operation operation, Point cell, Fork left, Fork right) {
    if (operation == SIFT) {
        const Diagram with = sift(diagrams, sift(diagrams, left.with, right.with), right.without);
        return diagram_of(diagrams, cell, sift(diagrams, left.without, right.without), with);
    }
    const Diagram without = (operation == EITHER ? either : both)(diagrams, left.without, right.without);
    const Diagram with = operation == EITHER ? either(diagrams, left.with, right.with)
                                             : both(diagrams, either(diagrams, left.with, left.without),
                                                    either(diagrams, right.with, right.without));
    return diagram_of(diagrams, cell, without, sift(diagrams, with, without));
}

static Diagram combine(Diagrams *diagrams, Operation operation, Diagram left, Diagram right) {
    Memo *memo = &diagrams->memos[place_of(operation, left, right)];
    if (memo->operation == operation && memo->left == left && memo->right == right)
        return memo->result;
    if (++diagrams->steps > MOST_STEPS)
        premises_give_up(diagrams->premises);
    const Point left_cell = diagrams->forks[left].cell;
    const Point right_cell = diagrams->forks[right].cell;
    const Point cell = left_cell > right_cell ? left_cell : right_cell;
    const Diagram result =
        combine_forks(diagrams, operation, cell, split(diagrams, left, cell), split(diagrams, right, cell));
    *memo = (Memo){operation, left, right, result};
    return result;
}

/* A path's premise often implies that of a value on it, which is much quicker to see than their product. */
static Diagram evaluate_join(Diagrams *diagrams, bool needs_both, Diagram left, Diagram right) {
    if (!needs_both)
        return either(diagrams, left, right);
    if (sift(diagrams, left, right) == NEVER)
        return left;
    return sift(diagrams, right, left) == NEVER ? right : both(diagrams, left, right);
}

/* Most joins are of things that do not bear on the outcome, and those are passed over. */
static Diagram evaluate(Diagrams *diagrams, Premise wanted) {
    const Premises *premises = diagrams->premises;
    const Premise first = premises->first_join;
    bool *is_used = ARENA_ARRAY(premises->arena, bool, wanted + 1);
    Diagram *values = ARENA_ARRAY(premises->arena, Diagram, wanted + 1);
    is_used[wanted] = true;
    for (Premise premise = wanted; premise >= first; premise--) {
        const Join *parts = &premises->joins[premise - first];
        is_used[parts->left] |= is_used[premise];
        is_used[parts->right] |= is_used[premise];
    }
    for (Premise premise = ALWAYS; premise <= wanted; premise++) {
        if (premise == ALWAYS) {
            values[premise] = ALWAYS;
        } else if (premise < first) {
            values[premise] = diagram_of(diagrams, (Point)(premise - FIRST_CELL), NEVER, ALWAYS);
        } else if (is_used[premise]) {
            const Join *parts = &premises->joins[premise - first];
            values[premise] =
                evaluate_join(diagrams, parts->needs_both, values[parts->left], values[parts->right]);
        }
    }
    return values[wanted];
}

static void list(const Diagrams *diagrams, Diagram diagram, Word *set, Family *family, int side) {
    for (; diagram > ALWAYS; diagram = diagrams->forks[diagram].without) {
        const Fork *fork = &diagrams->forks[diagram];
        set_add(set, fork->cell);
        list(diagrams, fork->with, set, family, side);
        set_remove(set, fork->cell);
    }
    if (diagram == ALWAYS && (family->counts[side] == MOST_READ_SETS || !family_add(family, side, set)))
        premises_give_up(diagrams->premises);
}

void premise_list(const Premises *premises, Premise premise, Family *family, int side) {
    Diagrams diagrams = {.premises = premises,
                         .buckets = ARENA_ARRAY(premises->arena, Diagram, 1 << TABLE_BITS),
                         .memos = ARENA_ARRAY(premises->arena, Memo, 1 << TABLE_BITS)};
    for (Diagram end = NEVER; end <= ALWAYS; end++)
        add_fork(&diagrams, (Fork){.cell = NOWHERE});
    Word set[MOST_CELLS / WORD_BITS] = {0};
    list(&diagrams, evaluate(&diagrams, premise), set, family, side);
}
