/* Which moves to try first, from what a search has seen so far and from what a move does. */
#ifndef ABG_SEARCH_EXACT_ORDERING_H
#define ABG_SEARCH_EXACT_ORDERING_H

#include "runtime/search/exact/keys.h"
#include "runtime/search/exact/patterns.h"
#include "runtime/search/exact/transposition.h"

enum {
    HISTORY_BITS = 13,
    KILLER_DEPTHS = 64, /* deeper positions share them */
    KILLER_COUNT = 2,
};

/* A move of a position under search. */
typedef struct {
    Move move;
    int64_t priority;
    WideHash key;            /* of the position after it, if `has_key` */
    ProofNumbers numbers;    /* of that position, but for the side that makes the move */
    Point point;             /* where it adds a piece, in a game with patterns */
    int32_t weight;          /* and what they make of that point */
    Orientation orientation; /* that gave the key */
    uint8_t cost;            /* 1 if it ends the turn, and otherwise 0 */
    bool has_key;
    bool looks_lost; /* it leaves the other side a pattern to finish */
} Candidate;

static inline void candidates_swap(Candidate *left, Candidate *right) {
    const Candidate kept = *left;
    *left = *right;
    *right = kept;
}

/* Start with `{.referee = referee, .budget = budget}`. */
typedef struct {
    Referee *referee;
    Budget *budget;
    int16_t history[SIDE_COUNT][1 << HISTORY_BITS]; /* by tag: how often a move has decided its position */
    uint32_t killers[KILLER_DEPTHS][KILLER_COUNT];  /* the tags of the last moves to do so */
    uint32_t finishers[SIDE_COUNT];                 /* and of the last to end the game by doing so */
    bool has_studied;
    Patterns *patterns; /* or NULL */
} Ordering;

/* Returns a short name for a move, which is not 0 and which few others share. */
static inline uint32_t move_tag(Move move) {
    return (uint32_t)((uint64_t)move * UINT64_C(0x9e3779b97f4a7c15) >> 32) | 1;
}

/* Returns how well the move of this tag has done for the side elsewhere. */
static inline int32_t ordering_history(const Ordering *ordering, int side, uint32_t tag) {
    return ordering->history[side][tag >> (32 - HISTORY_BITS)];
}

/* Learns the game's patterns, the first time that it is called. */
void ordering_study(Ordering *ordering);

/* Notes what a move by `side` has done. */
void ordering_note(Ordering *ordering, const State *before, const State *after, int side,
                   Candidate *candidate);

/* Finishes the priorities of noted moves, in a position `depth` down a line on which each was ranked. */
void ordering_rank(Ordering *ordering, size_t depth, const State *state, int side, Candidate *candidates,
                   size_t count);

/* Notes that a move decided a position `depth` moves down, or was tried there before the one that did. */
void ordering_reward(Ordering *ordering, int side, size_t depth, uint32_t tag);
void ordering_punish(Ordering *ordering, int side, uint32_t tag);

/* Releases its memory. */
void ordering_free(Ordering *ordering);

#endif
