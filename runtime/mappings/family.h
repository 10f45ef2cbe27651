/* A positional game: cells, and for each side the sets of them that win. A game's cells are its first moves.
 * *Marks* are a set of cells for each side, one after the other. */
#ifndef ABG_MAPPINGS_FAMILY_H
#define ABG_MAPPINGS_FAMILY_H

#include "runtime/game/line.h"
#include "runtime/mappings/tour.h"

enum { MOST_CELLS = 4096 };

/* Where the sets come from: every play of the game; the rules' code; the file's claim; or trials. */
typedef enum { SETS_FROM_PLAY, SETS_FROM_RULES, SETS_FROM_CLAIM, SETS_FROM_TRIALS } SetsOrigin;

/* family_free() releases it. */
typedef struct {
    MoveList cells; /* in rising order */
    uint32_t words; /* of a set of cells */
    uint32_t counts[SIDE_COUNT];
    Word *sets[SIDE_COUNT];
    SetsOrigin origin;
} Family;

/* Begins a family with the game's cells and no sets. Fails if there are too many. */
bool family_begin(Family *family, Referee *referee, Error *error);
void family_free(Family *family);

/* Returns a side's set. */
static inline const Word *family_set(const Family *family, int side, uint32_t index) {
    return family->sets[side] + (size_t)index * family->words;
}

/* Returns a move's cell, or NOWHERE. */
Point family_cell(const Family *family, Move move);

/* Returns the point of the board that a cell's move names, or NOWHERE. */
Point family_point(const Family *family, const Program *program, Point cell);

/* Adds a set. Returns false without memory. */
bool family_add(Family *family, int side, const Word *set);

/* Returns whether `held` includes one of the side's sets. */
bool family_is_won(const Family *family, int side, const Word *held);

/* Returns whether the game's file claims its winning sets. */
bool family_is_claimed(const Program *program);

/* Adds those sets. Fails if one has a member that no first move takes. */
bool family_read_claim(Family *family, Referee *referee, Error *error);

/* Sets the marks of a line's position. A cell that is of no more use to either side may be marked for both.
 * Fails if the position shows no owners. */
bool family_marks(const Family *family, const Line *line, Word *marks, Error *error);

#endif
