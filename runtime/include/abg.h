/* libabg: open a board game, play it, observe it and search it. Build with `pkg-config --cflags --libs abg`,
 * or link with a library from `abg build --library`, which has the same functions.
 *
 * Errors. A function that takes an `error` returns false or NULL when it fails, and then fills in `error`
 * unless that is NULL. On success it leaves `error` alone. Nothing here prints, exits or handles a signal.
 * Other pointers may be NULL only where that is said. Text is UTF-8.
 *
 * Ownership. What a function is given is read only during the call, but a state uses its game until it is
 * released. Games, states and answers are the caller's to release, and all else belongs to one of them.
 *
 * Threads. There is nothing to initialise, and no state outside the objects. Threads may share a game. A
 * state or an answer is for one thread at a time. Give 8 MB of stack to a thread that opens or searches.
 *
 * Later versions. Functions, constants and JSON keys are only added, so expect kinds of error and engines
 * that are not listed here. AbgOptions may grow at its end. The other structures, and AbgResult, never
 * change. */
#ifndef ABG_H
#define ABG_H

#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* The version of this header, and that of the library. */
#define ABG_VERSION "0.1.0"
const char *abg_version(void);

typedef enum {
    ABG_ERROR_INPUT = 1, /* a fault in the file, the position, the move or the game's rules */
    ABG_ERROR_USAGE = 2, /* a wrong call, such as an unknown param or a buffer that is too small */
    ABG_ERROR_SYSTEM = 3 /* memory ran out, a game is too large, or the system refused something */
} AbgErrorKind;

typedef struct {
    AbgErrorKind kind;
    char message[4096]; /* names the cause; may have several lines, but no final newline */
} AbgError;

/* Long work takes a pointer to one of these, or NULL. It ends early, with what is known, once another thread
 * or a signal handler has set the flag to 1. */
typedef volatile sig_atomic_t AbgStop;

/* ---- Games ---- */

typedef struct AbgGame AbgGame;

/* Every engine gives the same answers. Native code is made when it is first needed, and cached. */
typedef enum {
    ABG_ENGINE_AUTO = 0, /* native code if there can be any, and otherwise the interpreter */
    ABG_ENGINE_INTERPRETER = 1,
    ABG_ENGINE_NATIVE = 2
} AbgEngine;

/* Start from `AbgOptions options = {.size = sizeof options};`. Zero is the default for the other members, and
 * NULL in place of the options means all the defaults. */
typedef struct {
    size_t size;
    AbgEngine engine;
    const char *const *params; /* such as {"size=9", "swap=false", NULL} */
} AbgOptions;

/* Opens a source file, a file from `abg compile`, or a bundled game such as "hex". For a source with
 * mistakes, the error's message shows them with their lines. */
AbgGame *abg_game_open(const char *path, const AbgOptions *options, AbgError *error);

/* The same for the contents of either kind of file. The files that a source names are looked for in the
 * working directory. */
AbgGame *abg_game_open_bytes(const void *bytes, size_t length, const AbgOptions *options, AbgError *error);

/* Opens the game inside a library from `abg build --library`. In libabg itself it fails. */
AbgGame *abg_game_open_built(const AbgOptions *options, AbgError *error);

/* Releases a game, after its states. NULL is allowed. */
void abg_game_free(AbgGame *game);

/* Return the game's title, and the name of side 0 or 1 (NULL for any other). They last as the game does. */
const char *abg_game_title(const AbgGame *game);
const char *abg_game_side(const AbgGame *game, int side);

/* Returns the engine that was chosen, which is never ABG_ENGINE_AUTO. */
AbgEngine abg_game_engine(const AbgGame *game);

/* ---- States and moves ---- */

/* A position with the moves that led to it, since rules on repetition look at those. */
typedef struct AbgState AbgState;

/* Has a meaning only in the game that gave it. A turn of several steps is a move for each. */
typedef int64_t AbgMove;

typedef enum { ABG_ONGOING = 0, ABG_DRAW = 1, ABG_WIN = 2 } AbgResult;

typedef struct {
    AbgResult result;
    int winner;     /* side 0 or 1 for ABG_WIN, and otherwise -1 */
    int64_t margin; /* the winner's, in a game that ends with a score; otherwise 0 */
} AbgOutcome;

/* Returns the game's start. The seed decides its random moves and playouts. */
AbgState *abg_state_new(const AbgGame *game, uint64_t seed, AbgError *error);

/* Returns a state with the same position and moves. Copies with one seed make the same random moves. */
AbgState *abg_state_copy(const AbgState *state, uint64_t seed, AbgError *error);

/* Releases a state. NULL is allowed. */
void abg_state_free(AbgState *state);

/* Forgets the moves made and starts from position text, such as "white: king e1; black: king e8; turn
 * white"; from a FEN; or from the game's start if `text` is NULL. Wrong text changes nothing. */
bool abg_state_read(AbgState *state, const char *text, AbgError *error);

/* Returns the position as such text, valid until the next call that returns text for this state. */
const char *abg_state_text(AbgState *state, AbgError *error);

/* Returns a hash of the position, without the moves that led to it. It may differ in another version. */
uint64_t abg_state_hash(const AbgState *state);

/* Returns the side that makes the next move. */
int abg_state_mover(const AbgState *state);

/* Gives the turn to a side, between turns. If it changes hands, the moves made are forgotten. */
bool abg_state_give_turn(AbgState *state, int side, AbgError *error);

/* Tells how the game stands, with draws by repetition and by quiet turns applied. */
bool abg_state_outcome(AbgState *state, AbgOutcome *outcome, AbgError *error);

/* Gives the legal moves, of which a finished game has none. They are valid until this is next called
 * for the state, so a search that goes deeper copies them first. */
bool abg_state_moves(AbgState *state, const AbgMove **moves, size_t *count, AbgError *error);

/* Gives a legal move, each as likely. Fails if the game is over. */
bool abg_state_random_move(AbgState *state, AbgMove *move, AbgError *error);

/* Plays a move. If it is not legal the state stays as it was. */
bool abg_state_apply(AbgState *state, AbgMove move, AbgError *error);

/* Plays a list of moves, such as "e4 e5 g1-f3": all of them, or none. */
bool abg_state_play(AbgState *state, const char *moves, AbgError *error);

/* Takes back the last move. Returns false if there is none. */
bool abg_state_undo(AbgState *state);

/* Returns how many moves can be taken back. */
size_t abg_state_length(const AbgState *state);

/* Returns a legal move's text, such as "e2-e4", valid as that of abg_state_text() is. */
const char *abg_move_text(AbgState *state, AbgMove move, AbgError *error);

/* Finds the legal move that `text` names. */
bool abg_move_read(AbgState *state, const char *text, AbgMove *move, AbgError *error);

/* ---- Playouts ---- */

typedef struct {
    uint64_t wins[2], draws; /* the wins are by side */
    uint64_t unfinished;     /* games that met the limit */
    uint64_t moves;          /* in all the games */
} AbgTally;

enum { ABG_LONGEST_PLAYOUT = 1000000 };

/* Plays `games` games of uniformly random moves from the position, which stays as it is. Each ends after
 * `limit` moves, at most ABG_LONGEST_PLAYOUT. With 0 for `threads` every core works. The tally depends on the
 * state's seed and on the calls so far, but not on the engine or the threads. After a stop it holds the games
 * that were played. */
bool abg_state_playouts(AbgState *state, uint64_t games, uint32_t limit, unsigned threads,
                        const AbgStop *stop, AbgTally *tally, AbgError *error);

/* ---- Observations and actions, for learning ---- */

/* Gives the shape of an observation, which lasts as the game does, and returns how many numbers that has.
 * The first is the count of planes, or 0 if there would be too many. The others are the board's extents, with
 * the first coordinate last: (planes, rows, columns). A graph has (planes, points), and a game without a
 * board (planes, 1). */
size_t abg_game_shape(const AbgGame *game, const size_t **shape);

/* Writes what side `viewer` sees, as planes in row-major order. `values` has room for `capacity` floats, at
 * least the product of the shape. abg_game_describe() names the planes. The viewer's pieces come first, and
 * what the other side has chosen in a simultaneous turn is left out. */
bool abg_state_observe(const AbgState *state, int viewer, float *values, size_t capacity, AbgError *error);

/* Actions number the moves from 0, in the same way in every position. This returns how many there are. No
 * two legal moves of a position share an action. */
uint64_t abg_game_action_count(const AbgGame *game);

/* Gives the actions of the legal moves, in the order of abg_state_moves(). They are valid until this is next
 * called for the state. */
bool abg_state_actions(AbgState *state, const uint64_t **actions, size_t *count, AbgError *error);

/* Writes a byte for each action: 1 if it is legal, and otherwise 0. `mask` has room for `capacity` bytes. */
bool abg_state_mask(AbgState *state, uint8_t *mask, size_t capacity, AbgError *error);

/* Find the legal move that an action stands for, and the action of a legal move. */
bool abg_move_of_action(AbgState *state, uint64_t action, AbgMove *move, AbgError *error);
bool abg_move_action(AbgState *state, AbgMove move, uint64_t *action, AbgError *error);

/* ---- Searches and other questions ---- */

typedef struct AbgAnswer AbgAnswer;

/* Runs a verb of the command line on the position, which stays as it is. `arguments` are the verb, its
 * options and NULL: {"best", "--agent", "mcts", "--time", "0.5", NULL}. The verbs are solve, best, obtain,
 * avoid, plan, goals, zones, trajectories, verify, why, show, moves, perft, count, bench, match and stats.
 * Options that choose a game, an engine or a position are refused. A budget that runs out is no failure: the
 * answer has what is known, and the key "stopped". */
AbgAnswer *abg_state_ask(const AbgState *state, const char *const *arguments, const AbgStop *stop,
                         AbgError *error);

/* Describes the game, with the keys "title", "sides", "params", "kinds", "cells" (the point at each place of
 * a plane, or null), "planes" (their names) and "actions" (how they are numbered). */
AbgAnswer *abg_game_describe(const AbgGame *game, AbgError *error);

/* Return the answer as the JSON object that `--json` prints, and as the text that a person is shown. They
 * last as the answer does. */
const char *abg_answer_json(const AbgAnswer *answer);
const char *abg_answer_text(const AbgAnswer *answer);

/* Returns a part of the JSON, named by keys and indexes with dots between them: "value", "best.0". A string
 * comes without its quotes, and anything else as JSON. It lasts as the answer does. Returns NULL if the part
 * is absent or null, or if memory runs out. */
const char *abg_answer_get(AbgAnswer *answer, const char *path);

/* Releases an answer, which may outlive its game. NULL is allowed. */
void abg_answer_free(AbgAnswer *answer);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
