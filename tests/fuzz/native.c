/* Compiled games on native code. The sanitizers cannot see into that, so it must give the interpreter's
 * answers. Without LLVM both sides are the interpreter. */
#include "runtime/engine/engine.h"
#include "tests/fuzz/support/fuzz.h"
#include "tests/fuzz/support/image.h"

static uint64_t play_on(const Program *program, EngineChoice engine) {
    Error error = {0};
    Game *game = engine_open(program, engine, NULL, &error);
    FUZZ_CHECK(game);
    Referee *referee = fuzz_hasty_referee(game);
    const uint64_t digest = fuzz_play(referee);
    referee_free(referee);
    engine_close(game);
    return digest;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t room, unsigned seed) {
    return fuzz_mutate_image(bytes, length, room, seed);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    Program *program = fuzz_load_image(bytes, length);
    if (program)
        FUZZ_CHECK(play_on(program, ENGINE_INTERPRETER) == play_on(program, ENGINE_BEST_SPEED));
    program_free(program);
    return 0;
}
