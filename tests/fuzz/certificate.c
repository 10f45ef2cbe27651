/* Certificates, with the checksum mended, through `verify`. */
#include <stdlib.h>

#include "runtime/search/strategy/format.h"
#include "tests/fuzz/support/fuzz.h"

/* certificate.sh lists them in the same order. */
static const char *const GAMES[] = {"tic_tac_toe",           "nim",     "go size=5",
                                    "air_combat_concurrent", "amazons", NULL};

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    const Game *game = fuzz_take_game(GAMES, &bytes, &length);
    Text file = {0};
    Text checksum = {0};
    text_add_bytes(&file, bytes, length);
    format_checksum(text_string(&file), file.length, &checksum);
    text_format(&file, "checksum %s\n", text_string(&checksum));
    const char *path = fuzz_file("certificate", file.bytes, file.length);
    fuzz_command(game->program, (const char *[]){"verify", "--certificate", path, NULL});
    text_free(&checksum);
    text_free(&file);
    return 0;
}
