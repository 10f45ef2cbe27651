/* Opens a program on the interpreter or on native code. */
#ifndef ABG_ENGINE_ENGINE_H
#define ABG_ENGINE_ENGINE_H

#include "runtime/base/clock.h"
#include "runtime/game/game.h"

/* Native code is made an entry at a time, and comes from the cache where it can. */
typedef enum {
    ENGINE_INTERPRETER,
    ENGINE_JIT,        /* waits for each entry; fails, naming the package to install, without LLVM */
    ENGINE_BEST_SPEED, /* the same where there is LLVM, and otherwise the interpreter */
    ENGINE_ADAPTIVE,   /* never waits: interprets while a thread compiles the entries that prove hot */
} EngineChoice;

/* Returns the game of a verified program, which must outlive it, or NULL with an error. Unless the
 * interpreter is chosen, `built` (a built executable's own code, or NULL) serves in place of the JIT. */
Game *engine_open(const Program *program, EngineChoice choice, const NativeCode *built, Error *error);

/* Releases a game from engine_open(), after its referees. NULL is allowed. Under ENGINE_ADAPTIVE it
 * returns false if a thread is still compiling: exit() would take LLVM apart under that thread, so the
 * process must then end with _Exit(). */
bool engine_close(Game *game);

/* Returns whether the game runs on native code: by choice, or because it has moved on to some. */
bool engine_is_native(const Game *game);

/* Fails if ENGINE_JIT was chosen and an entry could not be compiled, so that it was interpreted. */
bool engine_check(const Game *game, Error *error);

/* Returns the clock for a Budget, which leaves out the waits for the compiler. */
const Clock *engine_clock(const Game *game);

#endif
