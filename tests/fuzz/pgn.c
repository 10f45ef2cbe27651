/* PGN and lists of moves, in any encoding. The file has no ending, so its start decides its format. */
#include "tests/fuzz/support/fuzz.h"
#include "tests/fuzz/support/record.h"

static const char *const GAMES[] = {"chess", "english_draughts", "nim", NULL};

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    const Game *game = fuzz_take_game(GAMES, &bytes, &length);
    fuzz_record(game, "record", bytes, length);
    return 0;
}
