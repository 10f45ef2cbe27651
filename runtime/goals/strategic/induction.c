#include "runtime/goals/strategic/induction.h"

#include <math.h>
#include <stdlib.h>

enum {
    LEAST_ATTEMPTS = 20,
    LEAST_SHARE = 400 /* one attempt in so many */
};
static const double LEAST_CHANCE = 0.6, LARGEST_FALL = 0.2, STANDARD_ERRORS = 2, BEYOND_LUCK = 3;

typedef struct {
    const GoalAttempts *attempts;
    uint32_t width;
    size_t least;     /* attempts that a rule has to cover */
    bool *is_covered; /* by an earlier rule */
    Score *bins;      /* by feature and value */
    int32_t *changes;
} Inducer;

static double chance_of(Score score) {
    return ((double)score.successes + 1) / ((double)score.attempts + 2);
}

/* A cautious estimate, which prefers a test that keeps many attempts. */
static double merit_of(Score score) {
    const double chance = chance_of(score);
    return chance - STANDARD_ERRORS * sqrt(chance * (1 - chance) / ((double)score.attempts + 2));
}

/* Returns whether a part does so much better than the whole that luck would not explain it. */
static bool stands_out(Score part, Score whole) {
    const double chance = chance_of(whole);
    return chance_of(part) - chance > BEYOND_LUCK * sqrt(chance * (1 - chance) / (double)part.attempts);
}

static void count_attempt(Score *score, const GoalAttempt *attempt) {
    score->attempts++;
    score->successes += attempt->succeeded;
}

static bool covers(const Inducer *inducer, const LearnedRule *rule, size_t index) {
    return !inducer->is_covered[index] &&
           condition_holds(&rule->condition, inducer->attempts->features + index * inducer->width);
}

/* Returns the rule's score on the training games. */
static Score fill_bins(const Inducer *inducer, const LearnedRule *rule) {
    const GoalAttempts *attempts = inducer->attempts;
    Score total = {0};
    memset(inducer->bins, 0, (size_t)inducer->width * BIN_COUNT * sizeof(Score));
    for (size_t i = 0; i < attempts->count; i++) {
        if (attempts->items[i].is_held_out || !covers(inducer, rule, i))
            continue;
        count_attempt(&total, &attempts->items[i]);
        for (size_t feature = 0; feature < inducer->width; feature++) {
            const int bin = attempts->features[i * inducer->width + feature] + LARGEST_FEATURE;
            count_attempt(&inducer->bins[feature * BIN_COUNT + bin], &attempts->items[i]);
        }
    }
    return total;
}

/* Adds the test that raises the rule's merit most. Returns false if none does. */
static bool add_test(const Inducer *inducer, LearnedRule *rule) {
    const Score total = fill_bins(inducer, rule);
    double best = merit_of(total);
    bool is_found = false;
    for (uint32_t feature = 0; feature < inducer->width; feature++) {
        Score below = {0};
        for (int32_t bound = -LARGEST_FEATURE; bound <= LARGEST_FEATURE; bound++) {
            const Score bin = inducer->bins[(size_t)feature * BIN_COUNT + (size_t)(bound + LARGEST_FEATURE)];
            const Score above = {total.attempts - below.attempts, total.successes - below.successes};
            below = (Score){below.attempts + bin.attempts, below.successes + bin.successes};
            for (int is_upper = 0; bin.attempts && is_upper < 2; is_upper++) {
                const Score score = is_upper ? below : above;
                if (score.attempts < inducer->least || merit_of(score) <= best || !stands_out(score, total))
                    continue;
                best = merit_of(score);
                rule->condition.tests[rule->condition.count] = (FeatureTest){feature, bound, is_upper};
                is_found = true;
            }
        }
    }
    rule->condition.count += is_found;
    return is_found;
}

static int compare_changes(const void *left, const void *right) {
    const int32_t one = *(const int32_t *)left;
    const int32_t other = *(const int32_t *)right;
    return (one > other) - (one < other);
}

/* Gives the rule its numbers, and sets aside the attempts that it covers. */
static void settle(const Inducer *inducer, LearnedRule *rule) {
    for (size_t i = 0; i < inducer->attempts->count; i++) {
        const GoalAttempt *attempt = &inducer->attempts->items[i];
        if (!covers(inducer, rule, i))
            continue;
        inducer->is_covered[i] = true;
        if (!attempt->is_held_out && attempt->succeeded) {
            inducer->changes[rule->trained.successes] = attempt->change;
            rule->first_moves[attempt->side][attempt->dx + FARTHEST_MOVE][attempt->dy + FARTHEST_MOVE] +=
                attempt->has_offset;
        }
        count_attempt(attempt->is_held_out ? &rule->held_out : &rule->trained, attempt);
    }
    qsort(inducer->changes, rule->trained.successes, sizeof(int32_t), compare_changes);
    const int32_t median = inducer->changes[rule->trained.successes / 2];
    rule->value = median > 1 ? median : 1;
    rule->risk = lround(HIGHEST_RISK * (1 - chance_of(rule->trained)));
    rule->is_kept =
        rule->held_out.attempts && chance_of(rule->held_out) >= chance_of(rule->trained) - LARGEST_FALL;
}

bool induction_run(const Program *program, uint32_t pattern, const GoalAttempts *attempts,
                   LearnedRule rules[MOST_RULES], uint32_t *count) {
    if (program->models[pattern].goal == NO_INDEX) {
        rules[0] = (LearnedRule){.pattern = pattern, .number = 1, .is_kept = true};
        *count = 1;
        return true;
    }
    const uint32_t feature_count = program->models[pattern].feature_count;
    const size_t share = attempts->count / LEAST_SHARE;
    const Inducer inducer = {.attempts = attempts,
                             .width = feature_count,
                             .least = share > LEAST_ATTEMPTS ? share : LEAST_ATTEMPTS,
                             .is_covered = calloc(attempts->count + 1, sizeof(bool)),
                             .bins = calloc((size_t)feature_count * BIN_COUNT + 1, sizeof(Score)),
                             .changes = calloc(attempts->count + 1, sizeof(int32_t))};
    const bool has_memory = inducer.is_covered && inducer.bins && inducer.changes;
    for (*count = 0; has_memory && *count < MOST_RULES; ++*count) {
        LearnedRule *rule = &rules[*count];
        *rule = (LearnedRule){.pattern = pattern, .number = *count + 1};
        while (rule->condition.count < MOST_TESTS && add_test(&inducer, rule))
            continue;
        settle(&inducer, rule);
        if (rule->trained.attempts < inducer.least || chance_of(rule->trained) < LEAST_CHANCE)
            break;
    }
    free(inducer.is_covered);
    free(inducer.bins);
    free(inducer.changes);
    return has_memory;
}
