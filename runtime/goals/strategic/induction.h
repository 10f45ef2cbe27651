/* From a pattern's attempts to rules: when its goal succeeds, how often, and by which first moves. */
#ifndef ABG_STRATEGIC_INDUCTION_H
#define ABG_STRATEGIC_INDUCTION_H

#include "runtime/goals/strategic/attempts.h"

enum { MOST_TESTS = 3, MOST_RULES = 12, MOST_FIRST_MOVES = 3, BIN_COUNT = 2 * LARGEST_FEATURE + 1 };

/* `feature` <= `bound`, or >=. */
typedef struct {
    uint32_t feature;
    int32_t bound;
    bool is_upper;
} FeatureTest;

typedef struct {
    FeatureTest tests[MOST_TESTS];
    uint32_t count;
} Conjunction;

typedef struct {
    size_t attempts, successes;
} Score;

typedef struct {
    uint32_t pattern, number; /* the model that it comes from, and its place among that one's rules, from 1 */
    Conjunction condition;
    Score trained, held_out; /* on the attempts that no earlier rule covers */
    bool is_kept;            /* the held-out games bear it out */
    int64_t value, risk;     /* the value is the median change in the evaluation */
    uint32_t first_moves[SIDE_COUNT][2 * FARTHEST_MOVE + 1][2 * FARTHEST_MOVE + 1]; /* counts, by dx and dy */

    /* valuation_fit() sets these. */
    uint32_t family; /* the first pattern with the same features; such patterns share their terms */
    double base;     /* its gain before any term is added, in the valuation's units */
} LearnedRule;

/* Returns whether every test holds. */
static inline bool condition_holds(const Conjunction *condition, const int16_t *features) {
    for (const FeatureTest *test = condition->tests; test < condition->tests + condition->count; test++)
        if (test->is_upper ? features[test->feature] > test->bound : features[test->feature] < test->bound)
            return false;
    return true;
}

/* Fills `rules` and `*count`. A pattern without a goal cannot fail, and gives one rule. Returns false without
 * memory. */
bool induction_run(const Program *program, uint32_t pattern, const GoalAttempts *attempts,
                   LearnedRule rules[MOST_RULES], uint32_t *count);

#endif
