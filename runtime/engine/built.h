/* The game inside an executable or a library that `abg build` made. */
#ifndef ABG_ENGINE_BUILT_H
#define ABG_ENGINE_BUILT_H

#include "runtime/ir/machine.h"

/* Defined by another object of the same link, or else at address NULL. */
#define OPTIONAL_SYMBOL __attribute__((weak, visibility("hidden")))

/* `abg build` defines these. The code is all zero if the game was built for the interpreter. */
extern const char abg_built_image[] OPTIONAL_SYMBOL;
extern const uint64_t abg_built_image_length OPTIONAL_SYMBOL;
extern const NativeCode abg_native_code OPTIONAL_SYMBOL;

/* The code of each mapping's image, with that of the image's own mappings, and then of its reader. NULL ends
 * it. */
extern const NativeCode *const abg_built_images[] OPTIONAL_SYMBOL;

#endif
