/* The C interface of abg: load a compiled game and play it. Link with libabg.a and -pthread -lm -ldl,
 * or with a library from `abg build --library`.
 *
 * A function that can fail returns false or NULL and fills in `error`, which may not be NULL. Nothing
 * here prints or exits. Threads may share a game; a state is for one thread at a time. */
#ifndef ABG_H
#define ABG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef enum {
    ABG_ERROR_INPUT = 1, /* a fault in the file, the position, the move or the game's rules */
    ABG_ERROR_SYSTEM     /* memory ran out, or the system refused something */
} AbgErrorKind;

typedef struct {
    AbgErrorKind kind;
    char message[4096]; /* names the cause; no final newline */
} AbgError;

/* Native code comes from the plug-in abg-llvm.so, which is looked for in the folder that the environment
 * variable ABG_LIBRARY_DIR names, or else beside the running executable. */
typedef enum {
    ABG_ENGINE_AUTO, /* native code if there can be any, and otherwise the interpreter */
    ABG_ENGINE_INTERPRETER,
    ABG_ENGINE_NATIVE
} AbgEngine;

typedef struct AbgGame AbgGame;

/* A position with the moves that led to it, since rules on repetition look at those. */
typedef struct AbgState AbgState;

/* Has a meaning only in the game that gave it. A turn of several steps is a move for each. */
typedef int64_t AbgMove;

typedef enum { ABG_ONGOING, ABG_DRAW, ABG_WIN } AbgResult;

typedef struct {
    AbgResult result;
    int winner;     /* side 0 or 1, for ABG_WIN */
    int64_t margin; /* the winner's, in a game that ends with a score; a playout leaves it 0 */
} AbgOutcome;

/* Load and verify what `abg compile` wrote, from memory (read only during the call) or from a file. */
AbgGame *abg_game_load(const void *image, size_t length, AbgEngine engine, AbgError *error);
AbgGame *abg_game_load_file(const char *path, AbgEngine engine, AbgError *error);

/* Loads the game inside a library from `abg build --library`, which alone has this function. */
AbgGame *abg_game_load_built(AbgEngine engine, AbgError *error);

/* Releases a game, after its states. NULL is allowed. */
void abg_game_free(AbgGame *game);

/* Return the game's title, and the name of side 0 or 1 (NULL for any other). They last as the game does. */
const char *abg_game_title(const AbgGame *game);
const char *abg_game_side(const AbgGame *game, int side);

/* Returns the game's start. The seed decides its playouts, which are the same on every engine. */
AbgState *abg_state_new(const AbgGame *game, uint64_t seed, AbgError *error);

/* Releases a state. NULL is allowed. */
void abg_state_free(AbgState *state);

/* Forgets the moves made and starts from position text, such as "white: king e1; black: king e8; turn
 * white". If the text is wrong the state stays as it was. */
bool abg_state_read(AbgState *state, const char *text, AbgError *error);

/* Returns the position as such text, valid until the next call that returns text for this state. */
const char *abg_state_text(AbgState *state, AbgError *error);

/* Returns the side that makes the next move. */
int abg_state_mover(const AbgState *state);

/* Tells how the game stands, with draws by repetition and by quiet turns applied. */
bool abg_state_outcome(AbgState *state, AbgOutcome *outcome, AbgError *error);

/* Gives the legal moves, of which a finished game has none. They are valid until this is next called
 * for the state, so a search that goes deeper copies them first. */
bool abg_state_moves(AbgState *state, const AbgMove **moves, size_t *count, AbgError *error);

/* Plays a move. If it is not legal the state stays as it was. */
bool abg_state_apply(AbgState *state, AbgMove move, AbgError *error);

/* Takes back the last move. Returns false if there is none. */
bool abg_state_undo(AbgState *state);

/* Plays uniformly random moves on a copy of the state, until the game ends or `limit` are played.
 * Gives the outcome and the number of moves. */
bool abg_state_playout(AbgState *state, uint64_t limit, AbgOutcome *outcome, uint64_t *played,
                       AbgError *error);

/* Returns a legal move's text, such as "e2-e4", valid as that of abg_state_text() is. */
const char *abg_move_text(AbgState *state, AbgMove move, AbgError *error);

/* Finds the legal move that `text` names. */
bool abg_move_read(AbgState *state, const char *text, AbgMove *move, AbgError *error);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
