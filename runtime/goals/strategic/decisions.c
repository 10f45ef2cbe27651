#include "runtime/goals/strategic/decisions.h"

#include <math.h>
#include <stdlib.h>

#include "runtime/game/state.h"

/* Of one model's instances, so many with credit are kept, and so many without. */
enum { SAMPLE_SIZE = 64 };

/* After each so many alternatives a position is a quarter as likely to be kept, which bounds the memory. */
enum { PLENTY = 3000000, MOST_THINNINGS = 15 };

int64_t distance_between(const Board *board, Point one, Point other) {
    int64_t distance = board->dimensions || one == other ? 0 : 1;
    for (uint32_t axis = 0; axis < board->dimensions; axis++) {
        const int64_t gap = abs(board_coordinate(board, one, axis) - board_coordinate(board, other, axis));
        distance = gap > distance ? gap : distance;
    }
    return distance;
}

Point moment_locate(Moment *moment, Instance instance) {
    Matcher *matcher = &moment->matcher;
    const Board *board = &matcher->program->board;
    const Rule *signature = &instance_model(matcher->program, instance)->signature;
    Point anchor = NOWHERE;
    set_clear(moment->points, board->words);
    for (uint32_t i = signature->parameter_count; i-- > 0;) {
        const int64_t value = move_argument(instance.packed, &signature->parameters[i]);
        if (signature->parameters[i].domain.type == DOMAIN_POINT &&
            set_has(board->points, value, board->words)) {
            anchor = (Point)value;
            set_add(moment->points, anchor);
        }
    }
    instance_predict(matcher, moment->state, instance, matcher->spare);
    states_add_changes(matcher, moment->state, matcher->spare, moment->points);
    return anchor;
}

int64_t moment_distance(const Moment *moment, Point point) {
    int64_t least = INT64_MAX;
    for (uint32_t i = 0; i < moment->end_count; i++) {
        const int64_t distance = distance_between(&moment->matcher.program->board, point, moment->ends[i]);
        least = distance < least ? distance : least;
    }
    return least;
}

bool moment_read_features(Moment *moment, Instance instance, int16_t *features) {
    const uint32_t width = instance_model(moment->matcher.program, instance)->feature_count;
    moment->features.count = 0;
    matcher_ask(&moment->matcher, moment->state, instance, QUERY_FEATURES, &moment->features);
    for (uint32_t i = 0; i < width && i < moment->features.count; i++)
        features[i] = (int16_t)clamped(moment->features.moves[i], LARGEST_FEATURE);
    return moment->features.count == width;
}

/* It is a mean over the points, so that a model gains nothing by covering much of the board. */
static float credit_of(Moment *moment, Instance instance) {
    const uint32_t words = moment->matcher.program->board.words;
    float total = 0;
    moment_locate(moment, instance);
    SET_FOR_EACH (point, moment->points, words) {
        const int64_t distance = moment_distance(moment, point);
        if (distance <= moment->radius)
            total += 1 / powf((float)distance + 1, 3);
    }
    return total > 0 ? total / (float)set_count(moment->points, words) : 0;
}

static void *allocate(Decisions *decisions, const Moment *moment, size_t count, size_t size) {
    Budget *budget = moment->matcher.budget;
    void *memory =
        budget_reserve(budget, count * size) ? arena_allocate(&decisions->arena, count, size) : NULL;
    if (!memory)
        budget_halt(budget, STOP_MEMORY);
    return memory;
}

/* An instance, until it is known whether it is kept. */
typedef struct {
    Instance instance;
    float credit, weight;
} Candidate;

/* Gives a weight to an even sample of those that have credit, or else of the rest. Returns how many. */
static size_t sample(Random *random, Candidate *candidates, size_t count, bool has_credit) {
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += (candidates[i].credit > 0) == has_credit;
    const size_t kept = total < SAMPLE_SIZE ? total : SAMPLE_SIZE;
    size_t left = total;
    size_t wanted = kept;
    for (size_t i = 0; i < count && wanted; i++) {
        if ((candidates[i].credit > 0) == has_credit && random_below(random, (uint32_t)left--) < wanted) {
            candidates[i].weight = (float)total / (float)kept;
            wanted--;
        }
    }
    return kept;
}

/* The instances of one model are together. */
static size_t sample_each_model(Random *random, Candidate *candidates, size_t count) {
    size_t kept = 0;
    for (size_t start = 0, end = 0; start < count; start = end) {
        const uint32_t model = move_rule(candidates[start].instance.packed);
        while (end < count && move_rule(candidates[end].instance.packed) == model)
            end++;
        kept += sample(random, candidates + start, end - start, true);
        kept += sample(random, candidates + start, end - start, false);
    }
    return kept;
}

static bool describe(Decisions *decisions, Moment *moment, int64_t standing, Candidate candidate,
                     Alternative *alternative) {
    const Matcher *matcher = &moment->matcher;
    Instance instance = candidate.instance;
    const ModelRule *model = instance_model(matcher->program, instance);
    *alternative = (Alternative){
        .model = move_rule(instance.packed), .credit = candidate.credit, .weight = candidate.weight};
    if (model->role == ROLE_MODEL) {
        instance_weigh(matcher, moment->state, standing, &instance);
        alternative->gain = (float)instance.gain;
        return true;
    }
    int16_t *features = allocate(decisions, moment, model->feature_count + 1, sizeof *features);
    if (!features || !moment_read_features(moment, instance, features))
        return false;
    instance_predict(matcher, moment->state, instance, matcher->spare);
    features[model->feature_count] = (int16_t)clamped(
        matcher_evaluate(matcher, matcher->spare, instance.owner) - standing, LARGEST_FEATURE);
    alternative->features = features;
    return true;
}

static bool is_thinned_out(Decisions *decisions) {
    const size_t thinnings = decisions->alternative_count / PLENTY;
    return thinnings > MOST_THINNINGS ||
           (thinnings && random_below(&decisions->random, UINT32_C(1) << 2 * thinnings) != 0);
}

void decisions_add(Decisions *decisions, Moment *moment, Instances patterns) {
    if (is_thinned_out(decisions))
        return;
    Matcher *matcher = &moment->matcher;
    const int mover = state_mover(matcher->program, moment->state);
    const Instances models = matcher_match(matcher, moment->state, mover, ROLE_MODEL);
    const size_t count = patterns.count + models.count;
    Candidate *candidates = matcher_allocate(matcher, count, sizeof *candidates);
    bool has_credit = false;
    for (size_t i = 0; candidates && i < count; i++) {
        candidates[i].instance = i < patterns.count ? patterns.items[i] : models.items[i - patterns.count];
        candidates[i].credit = credit_of(moment, candidates[i].instance);
        has_credit |= candidates[i].credit > 0;
    }
    if (!has_credit)
        return;

    const size_t kept = sample_each_model(&decisions->random, candidates, count);
    Decision *decision = allocate(decisions, moment, 1, sizeof *decision);
    Alternative *alternatives = allocate(decisions, moment, kept, sizeof *alternatives);
    if (!decision || !alternatives)
        return;
    *decision = (Decision){decisions->first, alternatives, 0, moment->is_held_out};
    const int64_t standing = matcher_evaluate(matcher, moment->state, mover);
    for (size_t i = 0; i < count; i++)
        if (candidates[i].weight > 0 &&
            !describe(decisions, moment, standing, candidates[i], &alternatives[decision->count++]))
            return;
    decisions->first = decision;
    decisions->count++;
    decisions->alternative_count += kept;
}
