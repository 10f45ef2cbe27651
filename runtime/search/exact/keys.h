/* The names under which positions are kept in the table. A key stands for a state or any of its images
 * under the game's symmetries, together with a goal. */
#ifndef ABG_SEARCH_EXACT_KEYS_H
#define ABG_SEARCH_EXACT_KEYS_H

#include "runtime/base/hash.h"
#include "runtime/game/symmetry.h"

/* That `attacker` wins, by at least `margin`. */
typedef struct {
    int attacker;
    int64_t margin;
} WinGoal;

typedef struct {
    const Program *program;
    Symmetries *symmetries; /* NULL if there are none to use */
    State *images;
    uint32_t most_pieces; /* of a state that is folded */
} Keys;

/* How a state was turned to get its key: a symmetry, or UNFOLDED if none was tried. */
typedef uint16_t Orientation;
#define UNFOLDED UINT16_MAX

/* Prepares the keys of a game. Without memory for symmetries they do without. */
void keys_open(Keys *keys, const Program *program, bool may_fold);

/* Returns a state's key. `*orientation` is that of the state before it, or 0, and becomes its own. Crowded
 * states seldom meet their images, so neither they nor those after them are folded. */
WideHash keys_make(const Keys *keys, const State *state, WinGoal goal, Orientation *orientation);

/* Returns what an earlier state adds to a key, where the rules look at the history. */
WideHash keys_footprint(const Keys *keys, const State *state);

/* Releases their memory. */
void keys_free(Keys *keys);

/* Keys are added, so the order of the earlier states does not matter. */
static inline WideHash key_sum(WideHash left, WideHash right) {
    return (WideHash){left.low + right.low, left.high + right.high};
}

#endif
