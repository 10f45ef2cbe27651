/* What the geometry of one position is worked out from: its pieces, and how each kind gets about.
 * Other pieces are never in the way here; only obstacles are. */
#ifndef ABG_GEOMETRY_ATLAS_H
#define ABG_GEOMETRY_ATLAS_H

#include "runtime/base/budget.h"
#include "runtime/game/game.h"

typedef struct {
    int kind, side;
    Point point;
} Piece;

/* Points in rising order. */
typedef struct {
    const Point *points;
    uint32_t count;
} PointList;

/* Work that runs out of time or memory, or meets a faulty rule, gives empty answers from then on. So
 * a caller need only ask atlas_check() before it believes them. */
typedef struct {
    Referee *referee;
    const State *state;
    const Board *board;
    Budget *budget;
    Arena arena;
    Word *obstacles; /* the board's own too */
    Piece *pieces;   /* those of the two sides, by side, kind and point */
    size_t piece_count;

    const PointList ***neighbours; /* by kind, side and mode, and then by slot; filled in on demand */
    Word *origin, *reached;        /* scratch */
} Atlas;

/* Prepares an atlas. `obstacles` may be NULL; the other arguments must outlive it. It is released with
 * atlas_close() whether or not this succeeds. */
bool atlas_open(Atlas *atlas, Referee *referee, const State *state, const Word *obstacles, Budget *budget,
                Error *error);

/* Releases the atlas and all that was allocated in its arena. */
void atlas_close(Atlas *atlas);

/* Returns whether all the work so far was finished; otherwise the error says what stopped it. */
bool atlas_check(Atlas *atlas, Error *error);

/* Counts work against the budget. Returns whether it may go on. */
bool atlas_spend(Atlas *atlas, uint64_t nodes);

/* As arena_allocate() and arena_extend(), but a failure also stops the work. */
void *atlas_allocate(Atlas *atlas, Arena *arena, size_t count, size_t size);
void *atlas_extend(Atlas *atlas, Arena *arena, void *elements, size_t count, size_t size);

/* Returns an empty set in the atlas's arena, or NULL. */
Word *atlas_new_set(Atlas *atlas);

/* Sets `result`, which is not `points`, to where a piece like this goes from them in one step.
 * `mode` is as for referee_reach(). */
void atlas_reach(Atlas *atlas, const Piece *piece, int mode, const Word *points, Word *result);

/* Returns the same for one point, which is not its own neighbour. The answer is remembered. */
PointList atlas_neighbours(Atlas *atlas, const Piece *piece, int mode, Point point);

/* Returns whether a piece like this can capture on `to` from `from`. */
bool atlas_captures(Atlas *atlas, const Piece *piece, Point from, Point to);

#endif
