/* Which way a value can move when the state changes, read from the typed tree. A set rises by gaining
 * points, a condition by becoming true. */
#ifndef ABG_LOWER_TREND_H
#define ABG_LOWER_TREND_H

#include "compiler/lower/lowering.h"

/* A bit for each part of the state: these, and one for each field, of which the last ones share a bit. */
typedef uint64_t Sources;
enum {
    SOURCE_EMPTY = 1 << 0,
    SOURCE_PIECES = 1 << 1, /* all the pieces, as one set */
    SOURCE_MOVER = 1 << 2,
    SOURCE_STUCK = 1 << 3,
    SOURCE_OTHER = 1 << 4, /* look-aheads, and the record of the turn */
    FIRST_FIELD_SOURCE = 5,
};

/* Of a value, the sources whose rising can raise it, and those whose falling can. Of a change to the
 * state, the sources that can rise and those that can fall. */
typedef struct {
    Sources rising, falling;
} Trend;

/* Returns both together. */
static inline Trend joined_trends(Trend left, Trend right) {
    return (Trend){left.rising | right.rising, left.falling | right.falling};
}

/* Returns the trend without these sources. */
static inline Trend trend_without(Trend trend, Sources sources) {
    return (Trend){trend.rising & ~sources, trend.falling & ~sources};
}

/* Returns whether the change can raise the value. */
static inline bool can_raise(Trend change, Trend value) {
    return (change.rising & value.rising) || (change.falling & value.falling);
}

/* Returns the trend of a term without free locals, read by `me`. */
Trend trend_of_term(const Lowering *lowering, const Term *term, int me);

/* Return what `me` changes by the statements that a rule runs, and by the step of a piece's rule. */
Trend change_by_effects(const Lowering *lowering, const MoveRule *rule, int me);
Trend change_by_step(const Lowering *lowering, const MoveRule *rule, int me);

/* Returns what any whole turn of `me` can change, `settle` included. */
Trend change_by_turn(const Lowering *lowering, int me);

/* Returns whether anything but their own steps can bring a side's pieces of a kind to a point. */
bool can_gain_piece(const Lowering *lowering, uint32_t kind, int side);

#endif
