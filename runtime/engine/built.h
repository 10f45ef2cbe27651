/* The game inside an executable or a library that `abg build` made. */
#ifndef ABG_ENGINE_BUILT_H
#define ABG_ENGINE_BUILT_H

#include "runtime/include/abg.h"
#include "runtime/ir/machine.h"

/* `abg build` defines these. The code is all zero if the game was built for the interpreter. */
extern const char abg_built_image[];
extern const uint64_t abg_built_image_length;
extern const NativeCode abg_native_code;

/* Does as abg_game_load(), with `built` as engine_open() takes it. */
AbgGame *built_game_load(const void *image, size_t length, const NativeCode *built, AbgEngine engine,
                         AbgError *error);

#endif
