/* FEN and EPD lines. What is read can be written, and then reads as the same state. */
#include <stdlib.h>

#include "runtime/formats/epd.h"
#include "runtime/formats/fen.h"
#include "runtime/game/state.h"
#include "tests/fuzz/support/fuzz.h"

static const char *const GAMES[] = {"chess",       "capablanca", "xiangqi", "minishogi",
                                    "tic_tac_toe", "hex",        NULL};

static void read_fen(Referee *referee, const char *text) {
    const Program *program = referee->program;
    State *states = state_new(program, 2);
    FUZZ_CHECK(states);
    State *again = state_at(program, states, 1);
    uint64_t turns = 0;
    Text written = {0};
    Error error = {0};
    if (fen_read(referee, text, states, &turns, &error)) {
        fen_write(program, states, turns, &written);
        FUZZ_CHECK(fen_read(referee, text_string(&written), again, &turns, &error));
        FUZZ_CHECK(state_equal(program, states, again));
        referee_count_moves(referee, states);
    } else {
        fuzz_check_refusal(&error);
    }
    text_free(&written);
    free(states);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    Line *line = fuzz_line(fuzz_take_game(GAMES, &bytes, &length));
    char *text = fuzz_string(bytes, length);
    Arena arena = {0};
    EpdLine entry = {0};
    Error error = {0};
    FUZZ_CHECK(epd_split(text, &arena, &entry, &error));
    epd_operands(&entry, "bm");
    read_fen(line_referee(line), entry.fen ? entry.fen : text);
    arena_free(&arena);
    free(text);
    line_free(line);
    return 0;
}
