#include "runtime/goals/strategic/induction.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum {
    LEAST_ATTEMPTS = 20,
    LEAST_SHARE = 400 /* one attempt in so many */,
    BIN_COUNT = 2 * LARGEST_FEATURE + 1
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
    const int16_t *features = inducer->attempts->features + index * inducer->width;
    for (const FeatureTest *test = rule->tests; test < rule->tests + rule->test_count; test++)
        if (test->is_upper ? features[test->feature] > test->bound : features[test->feature] < test->bound)
            return false;
    return !inducer->is_covered[index];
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
                rule->tests[rule->test_count] = (FeatureTest){feature, bound, is_upper};
                is_found = true;
            }
        }
    }
    rule->test_count += is_found;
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

bool induction_run(const GoalAttempts *attempts, uint32_t feature_count, LearnedRule rules[MOST_RULES],
                   uint32_t *count) {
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
        *rule = (LearnedRule){0};
        while (rule->test_count < MOST_TESTS && add_test(&inducer, rule))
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

void induction_write_tests(const ModelRule *pattern, const LearnedRule *rule, Text *text) {
    text_add(text, rule->test_count ? "" : "true");
    for (uint32_t i = 0; i < rule->test_count; i++) {
        const FeatureTest test = rule->tests[i];
        const char *feature = pattern->features[test.feature];
        /* Of the forms that give a number, only `if` binds less tightly than a comparison. */
        const bool is_loose = strstr(feature, "else") != NULL;
        text_format(text, "%s%s%s%s %s %" PRId32, i ? " and " : "", is_loose ? "(" : "", feature,
                    is_loose ? ")" : "", test.is_upper ? "<=" : ">=", test.bound);
    }
}

/* Returns whether the rules hold in all eight ways to turn the board. */
static bool is_eightfold(const Program *program) {
    enum { TURNINGS = 8 };
    uint32_t count = 1;
    for (uint32_t i = 0; i < program->symmetry_count; i++)
        count += !program->symmetries[i].swaps_sides && !program->symmetries[i].conditions;
    return count == TURNINGS;
}

typedef struct {
    int dx, dy;
    double count;
} FirstMove;

/* On such a board (dx, dy) stands for all its images, and has their mean count for both sides. */
static double count_of(const LearnedRule *rule, int side, bool is_turned, int dx, int dy) {
    if (!is_turned)
        return rule->first_moves[side][dx + FARTHEST_MOVE][dy + FARTHEST_MOVE];
    double total = 0;
    for (int way = 0; dx >= dy && dy >= 0 && way < 8 * SIDE_COUNT; way++) {
        const int x = (way & 1 ? dx : dy) * (way & 2 ? 1 : -1);
        const int y = (way & 1 ? dy : dx) * (way & 4 ? 1 : -1);
        const int mover = way / 8;
        total += rule->first_moves[mover][x + FARTHEST_MOVE][y + FARTHEST_MOVE];
    }
    return total;
}

static void find_first_moves(const LearnedRule *rule, int side, bool is_turned,
                             FirstMove best[MOST_FIRST_MOVES]) {
    for (int dx = -FARTHEST_MOVE; dx <= FARTHEST_MOVE; dx++) {
        for (int dy = -FARTHEST_MOVE; dy <= FARTHEST_MOVE; dy++) {
            FirstMove move = {dx, dy, count_of(rule, side, is_turned, dx, dy)};
            for (int i = 0; i < MOST_FIRST_MOVES; i++) {
                const FirstMove kept = best[i];
                if (move.count > kept.count) {
                    best[i] = move;
                    move = kept;
                }
            }
        }
    }
}

static void write_first_moves(const Program *program, const char *anchor, const LearnedRule *rule,
                              Text *text) {
    const bool is_turned = is_eightfold(program);
    FirstMove best[SIDE_COUNT][MOST_FIRST_MOVES] = {0};
    for (int side = 0; side < SIDE_COUNT; side++)
        find_first_moves(rule, side, is_turned, best[side]);
    for (int i = 0; i < MOST_FIRST_MOVES && best[0][i].count + best[1][i].count > 0; i++) {
        const FirstMove one = best[best[0][i].count == 0][i];
        const FirstMove other = best[best[1][i].count > 0][i];
        if (one.dx != other.dx || one.dy != other.dy)
            text_format(text, "    try by_side(offset(%d, %d), offset(%d, %d))(%s)\n", one.dx, one.dy,
                        other.dx, other.dy, anchor);
        else if (!one.dx && !one.dy)
            text_format(text, "    try %s\n", anchor);
        else if (is_turned)
            text_format(text, "    try leap(%d, %d)(%s)\n", one.dx, one.dy, anchor);
        else
            text_format(text, "    try offset(%d, %d)(%s)\n", one.dx, one.dy, anchor);
    }
}

void induction_write_model(const Program *program, const ModelRule *pattern, const LearnedRule *rule,
                           uint32_t number, Text *text) {
    const Rule *signature = &pattern->signature;
    text_format(
        text, "\n# It succeeded in %zu of %zu attempts, and in %zu of %zu in the games that were held out.\n",
        rule->trained.successes, rule->trained.attempts, rule->held_out.successes, rule->held_out.attempts);
    text_format(text, "model %s_%" PRIu32 "%s {\n%s    when ", signature->name, number, pattern->heading,
                pattern->conditions);
    induction_write_tests(pattern, rule, text);
    text_format(text, "\n    value %" PRId64 "\n    risk %" PRId64 "\n", rule->value, rule->risk);
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        if (signature->parameters[i].domain.type == DOMAIN_POINT) {
            write_first_moves(program, signature->parameters[i].name, rule, text);
            break;
        }
    }
    text_format(text, "%s}\n", pattern->effect);
}
