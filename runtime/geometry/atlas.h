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

typedef struct Archive Archive;
typedef struct Sheet Sheet;

/* The points one step from each slot, for one kind, side and mode. */
typedef struct {
    PointList *lists; /* by slot; `points` is NULL until it is known */
    uint32_t known;
} StepTable;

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
    size_t piece_count, piece_capacity;

    Archive *archive; /* what is remembered, and shared with the atlases that follow this one */
    bool owns_archive;
    Sheet *sheet;           /* the part of it that holds with this state's variables */
    StepTable *tables;      /* the sheet's, by kind, side and mode */
    Word *origin, *reached; /* scratch */
} Atlas;

/* Prepares an atlas. `obstacles` may be NULL; the other arguments must outlive it. It is released with
 * atlas_close() whether or not this succeeds. */
bool atlas_open(Atlas *atlas, Referee *referee, const State *state, const Word *obstacles, Budget *budget,
                Error *error);

/* Prepares an atlas of another position, quickly: it shares the steps, distances and local games that
 * `earlier` remembers, and its budget and obstacles. The atlas that atlas_open() made must outlive it.
 * It is released with atlas_close(), and a failure shows in atlas_check(). */
void atlas_follow(Atlas *atlas, const Atlas *earlier, const State *state);

/* Turns the atlas to another position, and lists its pieces in place of the old ones. The arena is kept. */
void atlas_move_to(Atlas *atlas, const State *state);

/* Releases the atlas and all that was allocated in its arena. */
void atlas_close(Atlas *atlas);

/* Returns whether all the work so far was finished; otherwise the error says what stopped it. */
bool atlas_check(Atlas *atlas, Error *error);

/* Counts work against the budget. Returns whether it may go on. */
bool atlas_spend(Atlas *atlas, uint64_t nodes);

/* As arena_allocate() and arena_extend(), but a failure also stops the work. */
void *atlas_allocate(Atlas *atlas, Arena *arena, size_t count, size_t size);
void *atlas_extend(Atlas *atlas, Arena *arena, void *elements, size_t count, size_t size);

/* Returns an array that holds the `count` elements and has room for another, or NULL. `elements` is NULL or
 * comes from here, and may be used again from a count of 0. */
void *atlas_reserve(Atlas *atlas, Arena *arena, void *elements, size_t count, size_t *capacity, size_t size);

/* Returns an empty set in the atlas's arena, or NULL. */
Word *atlas_new_set(Atlas *atlas);

/* Returns the first of the pieces on a point, or NULL. */
const Piece *atlas_piece_at(const Atlas *atlas, Point point);

/* Returns whether the piece's kind has reach. */
static inline bool atlas_has_reach(const Atlas *atlas, const Piece *piece) {
    return atlas->referee->program->kinds[piece->kind].has_reach;
}

/* Sets `result`, which is not `points`, to where a piece like this goes from them in one step.
 * `mode` sums REACH_CAPTURING and REACH_REVERSED. A capturing step ends on its victim. In concurrent
 * turns it is a move, or a wait, after which `resolve` withdraws an enemy that stayed there. */
void atlas_reach(Atlas *atlas, const Piece *piece, int mode, const Word *points, Word *result);

/* Returns the table that atlas_neighbours() reads. */
static inline StepTable *atlas_table(const Atlas *atlas, const Piece *piece, int mode) {
    return &atlas->tables[(piece->kind * SIDE_COUNT + piece->side) * REACH_VICTIM + mode];
}

/* Works out, and remembers, what atlas_neighbours() does not find in its table. */
PointList atlas_find_neighbours(Atlas *atlas, const Piece *piece, int mode, Point point);

/* Returns the same as atlas_reach() for one point, which is not its own neighbour. */
static inline PointList atlas_neighbours(Atlas *atlas, const Piece *piece, int mode, Point point) {
    const PointList *lists = atlas_table(atlas, piece, mode)->lists;
    return lists && lists[point].points ? lists[point] : atlas_find_neighbours(atlas, piece, mode, point);
}

/* Returns whether the list holds the point. */
static inline bool point_list_has(PointList list, Point point) {
    for (uint32_t index = 0; index < list.count; index++)
        if (list.points[index] == point)
            return true;
    return false;
}

/* Returns whether a piece like this can capture on `to` from `from`. */
static inline bool atlas_captures(Atlas *atlas, const Piece *piece, Point from, Point to) {
    return point_list_has(atlas_neighbours(atlas, piece, REACH_CAPTURING | REACH_REVERSED, to), from);
}

/* Returns whether a piece like this can, from somewhere, capture that one where it stands. */
bool atlas_can_take(Atlas *atlas, const Piece *piece, const Piece *victim);

/* Returns whether the step can be made with something on each of `blockers`, which holds neither end. */
bool atlas_can_pass(Atlas *atlas, const Piece *piece, int mode, Point from, Point to, const Word *blockers);

/* Adds to `passed` the points that the step slides over: those on which a piece would prevent it. */
void atlas_add_passed(Atlas *atlas, const Piece *piece, int mode, Point from, Point to, Word *passed);

#endif
