/* From a pattern's attempts to rules, and from those to source. */
#ifndef ABG_STRATEGIC_INDUCTION_H
#define ABG_STRATEGIC_INDUCTION_H

#include "runtime/goals/strategic/attempts.h"

enum { MOST_TESTS = 3, MOST_RULES = 12, MOST_FIRST_MOVES = 3 };

/* `feature` <= `bound`, or >=. */
typedef struct {
    uint32_t feature;
    int32_t bound;
    bool is_upper;
} FeatureTest;

typedef struct {
    size_t attempts, successes;
} Score;

typedef struct {
    FeatureTest tests[MOST_TESTS];
    uint32_t test_count;
    Score trained, held_out; /* on the attempts that no earlier rule covers */
    bool is_kept;            /* the held-out games bear it out */
    int64_t value, risk;
    uint32_t first_moves[SIDE_COUNT][2 * FARTHEST_MOVE + 1][2 * FARTHEST_MOVE + 1]; /* counts, by dx and dy */
} LearnedRule;

/* Fills `rules` and `*count`. Returns false without memory. */
bool induction_run(const GoalAttempts *attempts, uint32_t feature_count, LearnedRule rules[MOST_RULES],
                   uint32_t *count);

/* Appends the tests, joined by `and`; or `true`. */
void induction_write_tests(const ModelRule *pattern, const LearnedRule *rule, Text *text);

/* Appends the rule as a model, named after its pattern and `number`. */
void induction_write_model(const Program *program, const ModelRule *pattern, const LearnedRule *rule,
                           uint32_t number, Text *text);

#endif
