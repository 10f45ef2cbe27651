/* Positions that are set up to see what the rules do with a few pieces. */
#ifndef ABG_GEOMETRY_STAGE_H
#define ABG_GEOMETRY_STAGE_H

#include "runtime/geometry/archive.h"

/* A move by a piece's own rule. Any other move has the kind NO_INDEX, and both ends NOWHERE. */
typedef struct {
    int kind;
    Point from, to;
    bool is_strike;
    int becomes; /* the kind that it changes to, or NO_INDEX */
} PieceStep;

/* A displacement on a lattice. Zero also serves on a graph. */
typedef struct {
    int32_t along[MAX_DIMENSIONS];
} Offset;

/* Where, from the point on which a piece has arrived in a concurrent turn, `resolve` withdraws an enemy. It
 * is measured at one place on the board, and taken to be the same everywhere. */
struct Grasp {
    Offset *offsets;
    size_t count;
    bool is_meeting; /* only on that very point */
    bool *takes;     /* by the enemy's kind */
};

/* Returns what a move does. */
PieceStep piece_step(const Program *program, Move move);

/* Takes the piece off the board of `state`, with any others like it on its point. */
void stage_remove(const Program *program, State *state, const Piece *piece);

/* Returns whether the state has a piece like this on its point; with the kind NO_INDEX, any of its side. */
bool stage_holds(const Program *program, const State *state, Piece piece);

/* Returns the point at `sign` times the offset from `point`, or NOWHERE. */
Point offset_point(const Board *board, Point point, const Offset *offset, int sign);

/* Returns the grasp of a piece like this, which is remembered; or NULL if the work has stopped. */
const Grasp *stage_grasp(Atlas *atlas, const Piece *piece);

/* Returns where a piece like this lands when it hops from `from` over an enemy on `victim`. For any other
 * sort of capture that is the victim's point, as in the name of the move. */
Point stage_landing(Atlas *atlas, const Piece *piece, Point from, Point victim);

#endif
