/* How a game's states are sorted into tables.
 *
 * A state's *material* is how many pieces of each kind each side has, whose turn it is, and its variables.
 * A variable that holds points and is empty at the start, such as the square that a pawn has just passed,
 * is taken to be *fleeting*. A state in which one is set, or a turn is under way, is *passing*: it is in no
 * table, and has the value of its best move. Each piece has its *haunts*, the points where it may stand.
 *
 * Both are guesses that only make tables smaller. A state that belies one is noticed, and mends it. */
#ifndef ABG_SEARCH_TABLES_CENSUS_H
#define ABG_SEARCH_TABLES_CENSUS_H

#include "runtime/game/game.h"

enum { MOST_PIECES = 16, NO_PLACE = UINT16_MAX };

typedef struct {
    Word *set;
    Point *points;    /* its members */
    uint16_t *places; /* for each bit of a set, its place among them, or NO_PLACE */
    uint32_t count;
    bool was_widened;
} Haunts;

/* A part of the state that holds pieces: one side's set or units of a kind; or one unit, if the rules may
 * tell them apart. */
typedef struct {
    const Field *field;
    uint32_t element, length; /* the first of its elements of the field, and their number */
    uint32_t offset;
    int kind, side;
    uint32_t rival; /* the holder that it becomes when the sides are swapped */
    Haunts *haunts;
} Holder;

typedef struct {
    Arena arena;
    const Program *program;
    size_t words; /* of a state's identity, and of a material */
    Holder *holders;
    uint32_t holder_count;
    State *blank;
    Word *lasting, *passing; /* masks of a state's words */
    Word *points[2];         /* room for sets */
} Census;

/* Returns how many pieces are on the board. */
uint32_t count_pieces(const Program *program, const State *state);

/* Returns whether a piece of this kind has a move by which it becomes another. */
bool kind_can_change(const Program *program, int kind);

/* Makes the guesses, from the pieces' reach and a few seeded games. Returns false without memory. Either
 * way it is to be released with census_free(). */
bool census_open(Census *census, Referee *referee);

/* Returns whether the state is passing. */
bool census_is_passing(const Census *census, const State *state);

/* Writes the state's material, which is shaped like a state with counts in place of the pieces. */
void census_material(const Census *census, const State *state, Word *material);

/* Returns how many pieces a holder has in the material. */
uint32_t census_held(const Word *material, const Holder *holder);

/* Overwrites `state` with one that has the material's variables and no pieces. */
void census_clear_board(const Census *census, const Word *material, State *state);

/* Adds a piece to a holder. */
void census_put(const Holder *holder, State *state, Point point);

/* Returns whether a piece is on the board but off its haunts. */
bool census_is_stray(const Census *census, const State *state);

/* Widens the haunts to take in the state's pieces. */
void census_widen(Census *census, Referee *referee, const State *state);

/* Counts the fleeting variables that are set in `state` as material from now on. Returns whether it has
 * ceased to be passing. */
bool census_make_lasting(Census *census, const State *state);

/* Releases its memory. */
void census_free(Census *census);

#endif
