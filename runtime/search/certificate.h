/* Certificates: strategies that can be saved, checked and followed. docs/certificates.md has the format.
 *
 * A strategy is a move for each place that it can reach. A place is all that its side may know: the state;
 * in a concurrent turn, the state before the turn and how many steps the side has chosen; and the earlier
 * states too, if the rule on repetition is more than a draw. */
#ifndef ABG_SEARCH_CERTIFICATE_H
#define ABG_SEARCH_CERTIFICATE_H

#include "runtime/game/history.h"
#include "runtime/game/line.h"
#include "runtime/game/state_table.h"
#include "runtime/goals/goal.h"

typedef enum { PROMISE_LOSS, PROMISE_DRAW, PROMISE_WIN } Promise;

/* The side does at least this well, whatever the other does. Endless play is a draw. */
typedef struct {
    int side;
    Promise promise;
    int64_t margin;   /* it wins by at least this, or loses by at most this */
    const Goal *goal; /* or NULL; to achieve it counts as the win, and nothing else does */
    size_t root;      /* the length of the line at which the goal was read */
} Claim;

typedef struct {
    Claim claim;
    StateTable moves; /* by place */
} Strategy;

typedef struct {
    Strategy strategies[SIDE_COUNT];
    size_t count; /* at most one for each side */
    Goal goal;    /* of a claim that was read with one */
    Text text;    /* the file, while it is being written */
    Error damage; /* the first flaw in a file that could be read in spite of it */
} Certificate;

/* Reads a certificate, and puts `line` at its position. A file for other rules is refused. One that has been
 * changed is read as far as it can be, with `damage` set. The budget outlives the certificate, which is to be
 * released with certificate_free() in either case. */
bool certificate_read(Certificate *certificate, const char *path, Line *line, Budget *budget, Error *error);

/* The same, but it refuses one that is damaged. */
bool certificate_read_sound(Certificate *certificate, const char *path, Line *line, Budget *budget,
                            Error *error);

/* Returns the move for the line's position, or NO_MOVE if no strategy of the side to move has one. */
Move certificate_move(const Certificate *certificate, const Line *line);

/* Returns the same for one strategy. */
Move strategy_move(const Strategy *strategy, const Line *line);

/* Gives the strategy a move for the line's place. Returns false if the budget has stopped. */
bool strategy_put(Strategy *strategy, const Line *line, Move move);

/* Begins a zeroed certificate for the line's position. */
void certificate_begin(Certificate *certificate, Line *line);

/* Adds a strategy with no moves, for a side that has none, and writes its claim. */
Strategy *certificate_add(Certificate *certificate, Claim claim, const Program *program, Budget *budget);

/* Writes the line's moves from number `first` on. The position is `depth` moves before that one. */
void certificate_add_variation(Certificate *certificate, Line *line, size_t first, size_t depth);

/* Ends the text with its checksum, and saves it whole or not at all. */
bool certificate_save(Certificate *certificate, const char *path, Error *error);

/* Releases its memory. */
void certificate_free(Certificate *certificate);

/* Returns how the line's game stands for a claim: with the history draws set aside, as `solve` has it. */
Outcome claim_outcome(const Line *line);

/* Returns the same for any claim, and sets the latches of its goal. A goal that has failed counts as a draw.
 */
Outcome claim_standing(Claim claim, const Line *line, Latches *latches);

/* Returns whether a finished game keeps the claim. */
bool claim_is_kept(Claim claim, Outcome outcome);

/* Appends it in words: "white wins by at least 2". */
void claim_describe(const Program *program, Claim claim, Text *text);

#endif
