#include "runtime/interpreter/prune.h"

#include <stdlib.h>

#include "runtime/base/set.h"

enum { LIVE_WORDS = 4, UNTRACKED = -1 };

/* What may yet be read. Only the first places of the frame are tracked, so that the work is linear in
 * the steps; the others count as always live. */
typedef struct {
    unsigned accumulators;
    Word places[LIVE_WORDS];
} Live;

static Point bit_of(Place place) {
    const Pool pool = place_pool(place);
    const uint32_t bit = 2 * place_index(place) + (pool == POOL_WIDE_SETS);
    return (pool == POOL_WORDS || pool == POOL_WIDE_SETS) && bit < LIVE_WORDS * WORD_BITS ? (Point)bit
                                                                                          : UNTRACKED;
}

/* Returns whether `live` grew. */
static bool include(Live *live, const Live *other) {
    Word added = other->accumulators & ~live->accumulators;
    live->accumulators |= other->accumulators;
    for (int i = 0; i < LIVE_WORDS; i++) {
        added |= other->places[i] & ~live->places[i];
        live->places[i] |= other->places[i];
    }
    return added != 0;
}

static bool is_needed(const Step *step, const Live *after) {
    const ActionInfo *info = &ACTION_INFO[step->action];
    if (info->conduct != CONDUCT_PURE || info->changes & after->accumulators)
        return true;
    return info->a == ROLE_WRITTEN &&
           (bit_of(step->a) == UNTRACKED || set_has(after->places, bit_of(step->a), LIVE_WORDS));
}

/* Adds to what is live after a step what is live where it may jump to. */
static void follow_jump(Live *live, const Step *step, const Live *labels) {
    const ActionInfo *info = &ACTION_INFO[step->action];
    if (info->conduct == CONDUCT_FINAL)
        *live = (Live){0};
    if (info->b == ROLE_TARGET)
        include(live, &labels[step->b]);
}

/* Turns what is live after a step into what is live before it. */
static void pass_back(Live *live, const Step *step) {
    const ActionInfo *info = &ACTION_INFO[step->action];
    live->accumulators = (live->accumulators & ~info->changes) | info->uses;
    if (info->a == ROLE_WRITTEN && bit_of(step->a) != UNTRACKED)
        set_remove(live->places, bit_of(step->a));
    if (info->a == ROLE_READ && bit_of(step->a) != UNTRACKED)
        set_add(live->places, bit_of(step->a));
    if (info->b == ROLE_READ && bit_of(step->b) != UNTRACKED)
        set_add(live->places, bit_of(step->b));
}

/* Returns whether more is live at some label than was known. */
static bool spread(const StepList *list, Live *labels) {
    bool has_grown = false;
    Live live = {0};
    for (uint32_t i = list->count; i-- > 0;) {
        const Step *step = &list->steps[i];
        follow_jump(&live, step, labels);
        if (step->action == ACTION_LABEL)
            has_grown |= include(&labels[step->a], &live);
        else if (is_needed(step, &live))
            pass_back(&live, step);
    }
    return has_grown;
}

/* Returns whether a step only asks if the word accumulator is zero, and nothing reads it later. */
static bool is_test(const Step *step, const Live *after) {
    if (step->action == ACTION_JUMP_IF || step->action == ACTION_JUMP_UNLESS)
        return !(after->accumulators & ACCUMULATOR_WORD);
    return step->action == ACTION_ANY || step->action == ACTION_NOT || step->action == ACTION_SELECT;
}

static Step opposite_test(const Step *test) {
    switch (test->action) {
    case ACTION_JUMP_IF: return (Step){ACTION_JUMP_UNLESS, ACTION_JUMP_UNLESS, 0, test->b};
    case ACTION_JUMP_UNLESS: return (Step){ACTION_JUMP_IF, ACTION_JUMP_IF, 0, test->b};
    case ACTION_ANY: return (Step){ACTION_NOT, ACTION_NOT, 0, 0};
    case ACTION_NOT: return (Step){ACTION_ANY, ACTION_ANY, 0, 0};
    default: return (Step){ACTION_SELECT, ACTION_SELECT, test->b, test->a};
    }
}

static bool jumps_to_next(const Step *step, const Step *next, const Step *end) {
    if (step->action != ACTION_JUMP)
        return false;
    for (; next < end && next->action == ACTION_LABEL; next++)
        if (next->a == step->b)
            return true;
    return false;
}

/* Gathers the steps that stay at the end of the list, and then moves them to its start. */
static void sweep(StepList *list, const Live *labels) {
    Step *const end = list->steps + list->count;
    Step *kept = end;
    bool is_before_test = false;
    Live live = {0};
    for (uint32_t i = list->count; i-- > 0;) {
        const Step step = list->steps[i];
        follow_jump(&live, &step, labels);
        if (!is_needed(&step, &live) || jumps_to_next(&step, kept, end))
            continue;
        if (is_before_test && step.action == ACTION_NOT) {
            *kept = opposite_test(kept);
        } else if (!is_before_test || step.action != ACTION_ANY) {
            *--kept = step;
            is_before_test = is_test(&step, &live);
        }
        pass_back(&live, &step);
    }
    list->count = (uint32_t)(end - kept);
    memmove(list->steps, kept, list->count * sizeof *kept);
}

bool script_prune(Script *script) {
    Live *labels = calloc((size_t)script->label_count + 1, sizeof *labels);
    if (!labels)
        return false;
    while (spread(&script->list, labels))
        continue;
    sweep(&script->list, labels);
    free(labels);
    return true;
}
