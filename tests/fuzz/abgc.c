/* Compiled games. Whatever the verifier accepts is listed, played, and given to a verb. */
#include "runtime/engine/engine.h"
#include "runtime/ir/listing.h"
#include "tests/fuzz/support/fuzz.h"
#include "tests/fuzz/support/image.h"

enum { MOST_WORDS = 8, WIDEST_SET = 8 };

static const char *const CALLS[][MOST_WORDS] = {
    {"show", "--json"},
    {"show"},
    {"moves"},
    {"why", "a1"},
    {"why", "a1-a2"},
    {"perft", "--depth", "3"},
    {"count"},
    {"solve"},
    {"solve", "--method", "retrograde", "--all"},
    {"solve", "--method", "pns"},
    {"solve", "--method", "tables"},
    {"solve", "--method", "lg"},
    {"best", "--agent", "mcts"},
    {"best", "--agent", "alphabeta"},
    {"zones"},
    {"obtain", "--goal", "win"},
    {"goals"},
    {"verify"},
    {"solve", "--method", "alphabeta", "--all"},
    {"solve", "--method", "construct"},
    {"solve", "--tree"},
    {"solve", "--method", "lambda"},
    {"best", "--agent", "lg"},
    {"best", "--agent", "positional"},
    {"avoid"},
    {"plan"},
    {"bench"},
};

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t room, unsigned seed) {
    return fuzz_mutate_image(bytes, length, room, seed);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    Program *program = fuzz_load_image(bytes, length);
    if (!program)
        return 0;
    Text listing = {0};
    listing_write(program, &listing);
    text_free(&listing);

    Error error = {0};
    Game *game = engine_open(program, ENGINE_INTERPRETER, NULL, &error);
    FUZZ_CHECK(game);
    Referee *referee = fuzz_hasty_referee(game);
    const bool is_quick = fuzz_play(referee) && program->board.words <= WIDEST_SET;
    referee_free(referee);
    engine_close(game);

    /* The checksum is mended, so its first byte is free to choose the verb. */
    if (is_quick)
        fuzz_command(program, CALLS[bytes[CHECKSUM_AT] % (sizeof CALLS / sizeof *CALLS)]);
    program_free(program);
    return 0;
}
