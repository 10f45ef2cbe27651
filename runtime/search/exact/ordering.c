#include "runtime/search/exact/ordering.h"

#include "runtime/game/state.h"

enum {
    GREATEST_HISTORY = 1 << 13,
    HISTORY_MEMORY = 16, /* each result moves it by this part of the way */
    HISTORY_DIVISOR = 32,
    MOBILITY_WEIGHT = 4,
};

void ordering_study(Ordering *ordering) {
    if (!ordering->has_studied)
        ordering->patterns = patterns_learn(ordering->referee, ordering->budget);
    ordering->has_studied = true;
}

/* Returns about 256 times the binary logarithm of one more than the count. */
static int32_t magnitude(uint64_t count) {
    const uint32_t number = count < UINT16_MAX ? (uint32_t)count + 1 : UINT16_MAX;
    const int whole = 31 - __builtin_clz(number);
    return 256 * (whole - 1) + (int32_t)(number << 8 >> whole);
}

/* A move that leaves few replies is forcing, and is also the cheapest to look into. */
static int32_t weigh_mobility(Referee *referee, const State *after, int side) {
    if (state_mover(referee->program, after) == side)
        return 0;
    return -MOBILITY_WEIGHT * magnitude(referee_count_moves(referee, after));
}

void ordering_note(Ordering *ordering, const State *before, const State *after, int side,
                   Candidate *candidate) {
    if (ordering->patterns)
        candidate->point = patterns_point(ordering->patterns, before, after, side);
    else
        candidate->priority += weigh_mobility(ordering->referee, after, side);
}

static void weigh_points(Ordering *ordering, size_t depth, const State *state, int side,
                         Candidate *candidates, size_t count) {
    Word wanted[PATTERN_WORDS] = {0};
    for (size_t i = 0; i < count; i++)
        if (candidates[i].point != NOWHERE)
            set_add(wanted, candidates[i].point);
    const int32_t *weights = patterns_weigh(ordering->patterns, depth, state, side, wanted);
    bool is_forced = false;
    for (size_t i = 0; weights && i < count; i++) {
        const int32_t weight = candidates[i].point == NOWHERE ? 0 : weights[candidates[i].point];
        candidates[i].priority += weight;
        candidates[i].weight = weight;
        /* Every other move will be answered by the other side's making this one. */
        if (weight == PATTERN_URGENT) {
            ordering->finishers[!side] = move_tag(candidates[i].move);
            is_forced = true;
        }
    }
    for (size_t i = 0; is_forced && i < count; i++)
        candidates[i].looks_lost = candidates[i].weight != PATTERN_URGENT;
}

void ordering_rank(Ordering *ordering, size_t depth, const State *state, int side, Candidate *candidates,
                   size_t count) {
    for (size_t i = 0; i < count; i++)
        candidates[i].priority +=
            ordering_history(ordering, side, move_tag(candidates[i].move)) / HISTORY_DIVISOR;
    if (ordering->patterns)
        weigh_points(ordering, depth, state, side, candidates, count);
}

static void adjust_history(Ordering *ordering, int side, uint32_t tag, int32_t towards) {
    int16_t *history = &ordering->history[side][tag >> (32 - HISTORY_BITS)];
    *history = (int16_t)(*history + (towards - *history) / HISTORY_MEMORY);
}

void ordering_reward(Ordering *ordering, int side, size_t depth, uint32_t tag) {
    uint32_t *killers = ordering->killers[depth % KILLER_DEPTHS];
    if (killers[0] != tag) {
        killers[1] = killers[0];
        killers[0] = tag;
    }
    adjust_history(ordering, side, tag, GREATEST_HISTORY);
}

void ordering_punish(Ordering *ordering, int side, uint32_t tag) {
    adjust_history(ordering, side, tag, -GREATEST_HISTORY);
}

void ordering_free(Ordering *ordering) {
    patterns_free(ordering->patterns);
    ordering->patterns = NULL;
}
