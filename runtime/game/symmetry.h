/* The symmetries that the compiler proved from a game's rules, ready to apply to states.
 *
 * A symmetry may have conditions (no pawns, no right to castle). Moves and symmetries both preserve
 * them, so one that holds in a state holds in all that follows it. Those that hold in a state form a
 * group, though one map may be listed twice under different conditions. The start need not be symmetric. */
#ifndef ABG_GAME_SYMMETRY_H
#define ABG_GAME_SYMMETRY_H

#include "runtime/game/game.h"

/* It never changes, so threads share it. Symmetries are named by their index, and 0 is the identity. */
typedef struct Symmetries Symmetries;

/* Swapping the sides changes the winner, but not the value for the side to move. */
typedef enum { SIDES_KEPT, SIDES_KEPT_OR_SWAPPED } SymmetryScope;

/* Returns the symmetries of `program`, which must outlive them, or NULL without memory. */
Symmetries *symmetries_new(const Program *program, SymmetryScope scope);

/* Releases them. NULL is allowed. */
void symmetries_free(Symmetries *symmetries);

/* Returns their number, which is at least 1. */
size_t symmetries_count(const Symmetries *symmetries);

/* Returns one of them: its name, its image of each point, whether it swaps the sides, its conditions. */
const Symmetry *symmetries_at(const Symmetries *symmetries, size_t index);

/* Returns whether `state` meets the symmetry's conditions. */
bool symmetry_holds(const Symmetries *symmetries, size_t index, const State *state);

/* Overwrites `image`, which is not the original, with the image of a state. */
void symmetry_map_state(const Symmetries *symmetries, size_t index, const State *state, State *image);

/* Overwrites `canonical` with the one image of `state` that all its images share, under the symmetries
 * that hold in it, and returns the symmetry that leads there. The three states are distinct. */
size_t symmetry_canonical(const Symmetries *symmetries, const State *state, State *canonical, State *scratch);

/* Returns the move with its points and sides mapped. That is nearly always the move's image, but it may
 * be another move or an illegal one (a domino named by its lower end), so it is only a hint. */
Move symmetry_guess_move(const Symmetries *symmetries, size_t index, Move move);

#endif
