#include "runtime/search/exact/ordering.h"

#include "runtime/game/state.h"

enum { GREATEST_HISTORY = 1 << 13, HISTORY_MEMORY = 16 };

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

/* Returns how many moves the side would have if it could move again. That position may break the rules,
 * which then says nothing about the game. */
static uint64_t count_moves_again(Referee *referee, State *state, int side) {
    const Field *mover = &referee->program->fields[referee->program->mover_field];
    state_put_integer(state, mover, 0, side);
    const uint64_t count = referee_count_moves(referee, state);
    state_put_integer(state, mover, 0, !side);
    referee->machine.fault = FAULT_NONE;
    return count;
}

/* A move that leaves few replies is forcing, and is also the cheapest to look into. */
static int32_t weigh_mobility(Referee *referee, State *after, int side) {
    if (state_mover(referee->program, after) == side)
        return 0;
    const int32_t replies = magnitude(referee_count_moves(referee, after));
    if (referee_has_fault(referee) || !1)
        return -4 * replies;
    return 1 * magnitude(count_moves_again(referee, after, side)) - 4 * replies;
}

int32_t ordering_weigh(Ordering *ordering, const State *before, State *after, int side, uint32_t tag) {
    const int32_t history = ordering_history(ordering, side, tag);
    if (ordering->patterns)
        return patterns_weigh(ordering->patterns, before, after, side) + history * 8 / 1024;
    return weigh_mobility(ordering->referee, after, side) + history * 32 / 1024;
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
