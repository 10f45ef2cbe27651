/* Makes the moves of a state, and finds each successor in the tables: to rate the state, to learn which
 * tables it needs, or to record its moves for retrograde analysis. Only forward moves are ever made, so
 * the rules may have any effects. */
#ifndef ABG_SEARCH_TABLES_SWEEP_H
#define ABG_SEARCH_TABLES_SWEEP_H

#include <stdalign.h>
#include <stdatomic.h>

#include "runtime/search/graph/retrograde.h"
#include "runtime/search/tables/library.h"

/* Why a sweep stopped. */
typedef enum {
    SNAG_NONE,
    SNAG_BUDGET,
    SNAG_UNSOLVED,  /* a table that was not foreseen is needed */
    SNAG_STRAY,     /* a piece is off its haunts */
    SNAG_LINGERING, /* a fleeting variable stays set */
    SNAG_LARGE,     /* a material is too large to index */
    SNAG_MANY,      /* one table leads to more than can be planned */
    SNAG_LONG_TURN, /* a turn has too many steps, or too many ways to be played */
} Snag;

/* The vertex of a passing state, which has no entry. */
typedef struct {
    StateNumber number;
    Vertex vertex;
} ExtraVertex;

enum { RECENT_VIEWS = 64 };

/* One thread's. In a graph that it records, the vertices below RATING_LIMIT stand for ratings. */
typedef struct {
    alignas(APART) Library *library;
    Referee *referee;
    Budget *budget;

    /* What the sweep is for. */
    MaterialTable *asker;             /* is told of the unsolved tables that are met; may be NULL */
    Journal *journal;                 /* NULL unless tables are being built */
    atomic_uint_fast64_t *next_extra; /* the next number for an extra vertex, when they are */

    /* What it found. */
    Snag snag;
    State *culprit; /* the state that met the snag */
    uint64_t moves, open_moves;
    Block extras;
    size_t extra_count;

    State *stack;
    MoveList lists;
    uint64_t most_moves;
    Word *material;
    const MaterialView *usual, *recent[RECENT_VIEWS];
} Sweeper;

/* Makes a zeroed sweeper ready. Returns false without memory. Either way it is to be closed. */
bool sweeper_open(Sweeper *sweeper, Library *library, const Game *game);

/* Starts a sweep that records nothing, and clears what was found. */
void sweeper_begin(Sweeper *sweeper, MaterialTable *asker, Budget *budget);

/* Drops what it remembers of a library that has been cleared. */
void sweeper_forget(Sweeper *sweeper);

/* Rates any state. Returns false at a snag, or if the rating depends on an unsolved table. */
bool sweep_state(Sweeper *sweeper, const State *state, Rating *rating);

/* Makes the moves of one of the asker's entries, and returns its vertex. That means nothing after a snag. */
Vertex sweep_entry(Sweeper *sweeper, uint32_t entry);

/* The vertex of a state that is rated void. */
#define VOID_VERTEX ((Vertex){.verdict = VERDICT_DRAW, .number = 1})

/* Returns the vertex that stands for a rating. */
Vertex vertex_of_rating(Rating rating);

/* Releases its memory. */
void sweeper_close(Sweeper *sweeper);

#endif
