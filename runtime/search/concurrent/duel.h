/* A game with `turns together`, as a graph: each state between turns has a matrix of successors, with a row
 * for each part of the first side and a column for each of the second. A part is a side's steps in a turn. */
#ifndef ABG_SEARCH_CONCURRENT_DUEL_H
#define ABG_SEARCH_CONCURRENT_DUEL_H

#include "runtime/game/line.h"
#include "runtime/game/state_table.h"
#include "runtime/search/block.h"

#define NEVER UINT32_MAX

/* One side's parts in a state. A side without units has one, of no steps. */
typedef struct {
    Block steps; /* `count` times `length` moves */
    uint32_t count, length;
} Parts;

/* What a side can force even if it must announce each part before the other side chooses. */
typedef enum {
    FORCE_WIN,
    FORCE_SAFETY, /* a state from which it cannot lose, however the game goes on */
    FORCE_COUNT,
} Force;

typedef struct {
    uint64_t first;              /* of its successors, which go row by row */
    uint32_t counts[SIDE_COUNT]; /* of parts; 0 if the game is over or the state is not expanded */
    uint32_t turns[FORCE_COUNT][SIDE_COUNT]; /* that the side needs for it, or NEVER */
    bool holds[SIDE_COUNT];                  /* in the same way it can keep from losing, if only for ever */
    uint8_t verdict;
} Junction;

/* The line's position is state 0. */
typedef struct {
    Line *line;
    Budget *budget;
    StateTable states;
    uint32_t expanded; /* the states before this one have their matrices */
    Block junctions, successors;
    uint64_t successor_count;
    Parts parts[SIDE_COUNT]; /* as duel_list_parts() last left them */
    Block scratch;           /* states */
    MoveList legal, path;
    size_t most_steps; /* of a part: one for each unit */
    bool has_overrun;  /* code from a file took more */
} Duel;

/* Begins at the line's position. The duel is to be released with duel_free() in either case. */
bool duel_open(Duel *duel, Line *line, Budget *budget, Error *error);

/* Expands states, the nearest first, until none is left or `most` have been. */
bool duel_explore(Duel *duel, uint32_t most, Error *error);

/* Lists both sides' parts in a state between turns, in the order of its matrix. */
bool duel_list_parts(Duel *duel, const State *state, Error *error);

/* Releases its memory. */
void duel_free(Duel *duel);

/* Returns whether every reachable state has been expanded. */
static inline bool duel_is_complete(const Duel *duel) {
    return duel->expanded == duel->states.count;
}

/* Returns a state's junction, valid until more are explored. */
static inline Junction *duel_junction(const Duel *duel, uint32_t number) {
    return (Junction *)duel->junctions.bytes + number;
}

/* Returns the state that follows a side's part and the other side's reply. */
static inline uint32_t duel_successor(const Duel *duel, const Junction *junction, int side, uint32_t part,
                                      uint32_t reply) {
    const uint64_t row = side ? reply : part;
    return ((const uint32_t *)
                duel->successors.bytes)[junction->first + row * junction->counts[1] + (side ? part : reply)];
}

/* Returns the steps of a part that has been listed. */
static inline const Move *duel_steps(const Duel *duel, int side, uint32_t part) {
    return (const Move *)duel->parts[side].steps.bytes + (size_t)part * duel->parts[side].length;
}

#endif
