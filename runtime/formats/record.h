/* Records of games, as PGN, SGF and move lists have them in common. A record is only text until it is
 * played on a game. */
#ifndef ABG_FORMATS_RECORD_H
#define ABG_FORMATS_RECORD_H

#include "runtime/ir/program.h"

typedef enum {
    ACT_POSITION,  /* begin again at this position text or FEN */
    ACT_STONES,    /* fill an SGF point, or range of points, with the act's colour */
    ACT_TURN,      /* give the turn to the act's colour */
    ACT_MOVE,      /* one move, in SAN or in the game's notation */
    ACT_NUMBER,    /* such a move, or a move's number that lacks its dot */
    ACT_SGF_MOVE,  /* an SGF point, a pass, or a move in the game's notation */
    ACT_MOVE_LIST, /* any number of moves */
} ActKind;

typedef enum { COLOUR_NONE, COLOUR_BLACK, COLOUR_WHITE } Colour;

/* One thing that happens on a record's main line. */
typedef struct {
    ActKind kind;
    Colour colour;
    const char *text;
    size_t line_number;
} Act;

typedef struct {
    Act *acts;
    Setting *tags;   /* PGN's tags, or the properties of SGF's root */
    Setting *params; /* the values that the game's params had */
    size_t act_count, tag_count, param_count;
    uint32_t width, height; /* of the board; 0 if the record does not say */
} Record;

/* Zero is an empty collection. A failed allocation is remembered, so a reader tests once, at the end. */
typedef struct {
    Arena arena; /* owns the records */
    Record *records;
    size_t count;
    Record draft; /* the one being read */
    bool failed;
} Collection;

/* Returns a copy of `length` bytes that lives as long as the collection. */
const char *collection_copy(Collection *collection, const char *bytes, size_t length);

/* Add to the draft. The strings must live as long as the collection. */
void collection_add_act(Collection *collection, Act act);
void collection_add_tag(Collection *collection, const char *name, const char *value);

/* The same for a param, from `name = value`. Returns false if the text has another form. */
bool collection_add_param(Collection *collection, const char *text);

/* Makes the draft a record, and begins another. */
void collection_end_record(Collection *collection);

/* Releases the records and leaves an empty collection. */
void collection_free(Collection *collection);

/* Returns the value of the first tag of this name, or NULL. */
const char *record_tag(const Record *record, const char *name);

/* A reader's place in a text. */
typedef struct {
    const char *next;
    size_t line_number;
} Cursor;

/* Steps over `length` bytes, or over white space, counting lines. */
void cursor_advance(Cursor *cursor, size_t length);
void cursor_skip_spaces(Cursor *cursor);

/* With the cursor on an opening mark, returns the text up to `closer`, in which a backslash escapes the
 * next character, and steps over it all. Returns NULL if the closer never comes. */
const char *cursor_take_quoted(Cursor *cursor, char closer, Collection *collection);

/* Appends a string so that cursor_take_quoted() reads it back, with both of its marks. */
void record_write_quoted(const char *string, char opener, char closer, Text *text);

#endif
