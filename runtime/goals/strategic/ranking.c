#include "runtime/goals/strategic/ranking.h"

#include <stdlib.h>

#include "runtime/game/state.h"

#define UNREACHED (INT64_C(1) << 60)

typedef struct {
    Matcher *matcher;
    Instances instances[SIDE_COUNT]; /* as they match in the real position, best first */
    State *states;                   /* by ply */
    Word *altered;                   /* a set for each ply */
    Instance path[DEEPEST_STRATEGY]; /* by ply; NO_MOVE where the side had no goal */
    uint32_t depth;
} Search;

/* qsort has no context, so each entry carries its own. */
typedef struct {
    const Program *program;
    Instance key;
    size_t place;
} Sorted;

static int compare_sorted(const void *left, const void *right) {
    const Sorted *one = left;
    return instance_compare(one->program, &one->key, &((const Sorted *)right)->key);
}

static const Rule *signature_of(const Program *program, Instance instance) {
    return &instance_model(program, instance)->signature;
}

/* Returns whether each argument of one is the other's: in the same place, or else in any. */
static bool shares_arguments(const Program *program, Instance one, Instance other, bool in_order) {
    const Rule *left = signature_of(program, one);
    const Rule *right = signature_of(program, other);
    for (uint32_t i = 0; i < left->parameter_count; i++) {
        bool is_shared = false;
        for (uint32_t j = 0; j < right->parameter_count; j++)
            is_shared |= (i == j || !in_order) && move_argument(one.packed, &left->parameters[i]) ==
                                                      move_argument(other.packed, &right->parameters[j]);
        if (!is_shared)
            return false;
    }
    return true;
}

/* Matches that differ only in the order of their arguments, and predict the same, count once. */
static bool is_repeat(const Search *search, Instances kept, Instance instance) {
    const Program *program = search->matcher->program;
    State *predicted = state_at(program, search->states, 1);
    for (size_t i = 0; i < kept.count; i++) {
        const Instance earlier = kept.items[i];
        if (move_rule(earlier.packed) != move_rule(instance.packed) ||
            !shares_arguments(program, earlier, instance, false) ||
            !shares_arguments(program, instance, earlier, false))
            continue;
        instance_predict(search->matcher, search->states, earlier, predicted);
        instance_predict(search->matcher, search->states, instance, search->matcher->spare);
        if (state_equal(program, predicted, search->matcher->spare))
            return true;
    }
    return false;
}

/* Returns how many matched. */
static size_t instantiate(Search *search, int side, size_t width) {
    Matcher *matcher = search->matcher;
    const Instances all = matcher_match(matcher, search->states, side, ROLE_MODEL);
    Sorted *sorted = matcher_allocate(matcher, all.count, sizeof *sorted);
    if (!sorted || !all.items)
        return 0;
    const int64_t standing = matcher_evaluate(matcher, search->states, side);
    for (size_t i = 0; i < all.count; i++) {
        sorted[i] = (Sorted){matcher->program, all.items[i], i};
        instance_weigh(matcher, search->states, standing, &sorted[i].key);
    }
    budget_spend(matcher->budget, all.count);
    qsort(sorted, all.count, sizeof *sorted, compare_sorted);

    Instances *kept = &search->instances[side];
    *kept = (Instances){all.items, 0};
    for (size_t i = 0; i < all.count && kept->count < width; i++) {
        if (is_repeat(search, *kept, sorted[i].key))
            continue;
        kept->items[kept->count] = sorted[i].key;
        instance_find_footprint(matcher, search->states, &kept->items[kept->count++]);
    }
    return all.count;
}

static bool is_inverse(const Program *program, Instance one, Instance other) {
    const bool is_declared = instance_model(program, one)->inverse == (int32_t)move_rule(other.packed) ||
                             instance_model(program, other)->inverse == (int32_t)move_rule(one.packed);
    return is_declared && one.owner != other.owner && shares_arguments(program, one, other, true);
}

static bool is_available(const Search *search, uint32_t ply, Instance instance) {
    const Program *program = search->matcher->program;
    const Word *altered = search->altered + (size_t)ply * program->board.words;
    for (uint32_t i = 0; i < program->board.words; i++)
        if (altered[i] & instance.footprint[i])
            return false;
    for (const Instance *earlier = search->path; earlier < search->path + ply; earlier++)
        if (earlier->packed != NO_MOVE &&
            (is_inverse(program, *earlier, instance) ||
             (earlier->packed == instance.packed && earlier->owner == instance.owner)))
            return false;
    return matcher_ask(search->matcher, state_at(program, search->states, ply), instance, QUERY_MATCHES,
                       NULL);
}

static int64_t search_ply(Search *search, uint32_t ply, int side, int64_t alpha, int64_t beta,
                          GoalLine *forecast);

/* Returns the score of an instance that has been weighed at this ply, or of none, and what follows from it.
 */
static int64_t search_after(Search *search, uint32_t ply, Instance instance, int64_t alpha, int64_t beta,
                            GoalLine *forecast) {
    const Program *program = search->matcher->program;
    const uint32_t words = program->board.words;
    forecast->count = instance.packed != NO_MOVE;
    forecast->steps[0] = instance;
    if (ply + 1 == search->depth)
        return instance.gain;

    Word *altered = search->altered + (size_t)(ply + 1) * words;
    State *next = state_at(program, search->states, ply + 1);
    set_copy(altered, altered - words, words);
    state_copy(program, next, state_at(program, search->states, ply));
    if (instance.packed != NO_MOVE) {
        set_union(altered, altered, instance.footprint, words);
        matcher_ask(search->matcher, next, instance, QUERY_ASSUME, NULL);
    }
    search->path[ply] = instance;
    GoalLine rest = {.count = 0};
    const int64_t reply =
        search_ply(search, ply + 1, !instance.owner, instance.gain - beta, instance.gain - alpha, &rest);
    for (uint32_t i = 0; i < rest.count; i++)
        forecast->steps[forecast->count++] = rest.steps[i];
    return instance.gain - reply;
}

static int64_t search_ply(Search *search, uint32_t ply, int side, int64_t alpha, int64_t beta,
                          GoalLine *forecast) {
    Matcher *matcher = search->matcher;
    const State *state = state_at(matcher->program, search->states, ply);
    const int64_t standing = matcher_evaluate(matcher, state, side);
    int64_t best = -UNREACHED;
    for (size_t i = 0; i < search->instances[side].count && best < beta; i++) {
        Instance instance = search->instances[side].items[i];
        if (!is_available(search, ply, instance))
            continue;
        if (!budget_spend(matcher->budget, 1) || matcher->budget->stop != STOP_NONE)
            return 0;
        instance_weigh(matcher, state, standing, &instance);
        GoalLine line;
        const int64_t score = search_after(search, ply, instance, alpha > best ? alpha : best, beta, &line);
        if (score > best) {
            best = score;
            *forecast = line;
        }
    }
    if (best > -UNREACHED)
        return best;
    return search_after(search, ply, (Instance){.packed = NO_MOVE, .owner = side}, alpha, beta, forecast);
}

/* Every root instance has the whole window, since the fall-back needs a true ranking. */
static void rank_at_depth(Search *search, int side, Ranking *ranking) {
    Matcher *matcher = search->matcher;
    const Instances roots = search->instances[side];
    RankedGoal *prospects = matcher_allocate(matcher, 2 * roots.count, sizeof *prospects);
    Sorted *sorted = matcher_allocate(matcher, roots.count, sizeof *sorted);
    if (!prospects || !sorted)
        return;
    for (size_t i = 0; i < roots.count; i++) {
        RankedGoal *prospect = &prospects[roots.count + i];
        prospect->instance = roots.items[i];
        prospect->score = search_after(search, 0, roots.items[i], -UNREACHED, UNREACHED, &prospect->forecast);
        if (search->depth > 1 && matcher->budget->stop != STOP_NONE)
            return;
        sorted[i] = (Sorted){matcher->program, roots.items[i], roots.count + i};
        sorted[i].key.gain = prospect->score;
    }
    qsort(sorted, roots.count, sizeof *sorted, compare_sorted);
    for (size_t i = 0; i < roots.count; i++)
        prospects[i] = prospects[sorted[i].place];
    *ranking = (Ranking){prospects, roots.count, ranking->matched, search->depth};
}

Ranking ranking_make(Matcher *matcher, const State *state, uint32_t depth, size_t width) {
    const Program *program = matcher->program;
    const int mover = state_mover(program, state);
    Ranking ranking = {0};
    Search search = {.matcher = matcher,
                     .states = matcher_allocate(matcher, depth + 1, program->state_size),
                     .altered =
                         matcher_allocate(matcher, (size_t)depth * program->board.words, sizeof(Word))};
    if (!search.states || !search.altered)
        return ranking;
    state_copy(program, search.states, state);
    ranking.matched = instantiate(&search, mover, width);
    if (depth > 1 && matcher->budget->stop == STOP_NONE)
        instantiate(&search, !mover, width);
    for (search.depth = 1; search.depth <= depth && !referee_has_fault(matcher->referee); search.depth++)
        rank_at_depth(&search, mover, &ranking);
    return ranking;
}
