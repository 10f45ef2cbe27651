/* The symmetries that leave a position as it is. They map the states that can be reached from it onto
 * each other, so one state can stand for all its images, and counts can still be exact.
 *
 * Where the rules cannot tell a side's units of one kind apart, one state may also stand for all the ways
 * to number them. Not all of those need be reachable, so counts are then only lower bounds. */
#ifndef ABG_SEARCH_GRAPH_FOLDING_H
#define ABG_SEARCH_GRAPH_FOLDING_H

#include "runtime/game/symmetry.h"

/* Zero folds nothing. Threads may share one. */
typedef struct {
    const Program *program;
    Symmetries *symmetries;
    size_t *members; /* each map once, without the identity */
    size_t count;
    bool merges_units;
} Folding;

/* Finds the symmetries of `root`. Returns false without memory. Release it with folding_free(). */
bool folding_open(Folding *folding, const Program *program, const State *root, bool may_merge_units);

/* Returns whether it ever changes a state. */
static inline bool folding_is_active(const Folding *folding) {
    return folding->count || folding->merges_units;
}

/* Replaces `state` by the least of its images, and returns how many distinct ones it has. `scratch` is
 * room for two states. */
uint32_t folding_fold(const Folding *folding, State *state, State *scratch);

/* Releases its memory. */
void folding_free(Folding *folding);

#endif
