/* Apart from the rest of the C interface, so that only a built library needs a game inside it. */
#include "runtime/engine/built.h"

AbgGame *abg_game_load_built(AbgEngine engine, AbgError *error) {
    return built_game_load(abg_built_image, abg_built_image_length, &abg_native_code, engine, error);
}
