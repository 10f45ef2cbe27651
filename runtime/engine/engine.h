/* Opens a program on the interpreter or on native code. */
#ifndef ABG_ENGINE_ENGINE_H
#define ABG_ENGINE_ENGINE_H

#include "runtime/game/game.h"

typedef enum {
    ENGINE_INTERPRETER,
    ENGINE_JIT,       /* fails, naming the package to install, where LLVM is missing */
    ENGINE_BEST_SPEED /* the JIT where there is one, otherwise the interpreter */
} EngineChoice;

/* Returns the game of a verified program, which must outlive it, or NULL with an error. Unless the
 * interpreter is chosen, `built` (a built executable's own code, or NULL) serves in place of the JIT. */
Game *engine_open(const Program *program, EngineChoice choice, const NativeCode *built, Error *error);

/* Releases a game from engine_open(), after its referees. NULL is allowed. */
void engine_close(Game *game);

#endif
