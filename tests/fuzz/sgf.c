/* SGF, in any encoding. */
#include "tests/fuzz/support/fuzz.h"
#include "tests/fuzz/support/record.h"

static const char *const GAMES[] = {"go size=9", "hex size=5", "amazons", NULL};

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    const Game *game = fuzz_take_game(GAMES, &bytes, &length);
    fuzz_record(game, "record.sgf", bytes, length);
    return 0;
}
