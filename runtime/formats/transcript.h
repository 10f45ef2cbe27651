/* A line of play put into words, for a record's writer to arrange. */
#ifndef ABG_FORMATS_TRANSCRIPT_H
#define ABG_FORMATS_TRANSCRIPT_H

#include "runtime/game/line.h"

typedef struct {
    const char *text;
    int side;
    uint64_t number; /* of the move, as in FEN */
    bool opens_turn;
} Ply;

typedef struct {
    Arena arena;
    const Program *program;
    const State *first;   /* valid until the line next changes */
    const char *position; /* that state as position text; NULL if it is the game's start */
    const char *fen;      /* the same as FEN; also NULL if FEN cannot hold all of it */
    Ply *plies;
    size_t ply_count;
    Outcome outcome;
} Transcript;

/* Appends a legal move's text: notation_write() or san_write(). */
typedef void MoveWriter(Referee *referee, const State *state, Move move, Text *text);

/* Describes the line, which is left as it was unless that fails. `transcript` starts as zero, and its
 * arena is the caller's to release in either case. */
bool transcript_make(Line *line, MoveWriter *write_move, Transcript *transcript, Error *error);

/* Appends a word after a space, or on a new line if the last would grow too long. */
void transcript_add_word(Text *text, const char *word);

#endif
