/* In seeded random games of every bundled example, states and moves survive being written and read. */
#include <criterion/criterion.h>

#include "runtime/engine/engine.h"
#include "runtime/game/line.h"
#include "runtime/game/notation.h"
#include "runtime/game/position.h"
#include "runtime/game/state.h"
#include "runtime/search/graph/packing.h"
#include "tests/unit/examples.h"

TestSuite(round_trip, .timeout = 300);

enum { MOVES_A_GAME = 120, SEED = 7 };

static void check_position(Referee *referee, const State *state, State *copy) {
    Error error = {0};
    Text text = {0};
    position_write(referee, state, &text);
    cr_assert(position_read(referee, text.bytes, copy, &error), "%s: %s", text.bytes, error.message);
    cr_assert(memcmp(state, copy, referee->program->state_size) == 0, "%s: %s", referee->program->title,
              text.bytes);
    text_free(&text);
}

static void check_packing(const Program *program, const State *state, State *copy) {
    Packer *packer = packer_new(program);
    Word *key = calloc(packer_most_words(packer), sizeof *key);
    packer_pack(packer, state, key);
    packer_unpack(packer, key, copy);
    cr_assert(state_equal(program, state, copy), "%s", program->title);
    free(key);
    free(packer);
}

static void check_move(Referee *referee, const State *state, Move move) {
    Error error = {0};
    Text text = {0};
    Move read = NO_MOVE;
    notation_write(referee, state, move, &text);
    cr_assert(notation_read(referee, state, text.bytes, &read, &error), "%s", error.message);
    cr_assert_eq(read, move, "%s: %s", referee->program->title, text.bytes);
    text_free(&text);
}

static void check_games(const Program *program) {
    Error error = {0};
    Game *game = engine_open(program, ENGINE_INTERPRETER, NULL, &error);
    Referee *referee = referee_new(game, SEED);
    Line *line = line_new(referee, &error);
    cr_assert(line, "%s", error.message);
    State *copy = state_new(program, 1);
    for (int i = 0; i < MOVES_A_GAME; i++) {
        check_position(referee, line_state(line), copy);
        check_packing(program, line_state(line), copy);
        const Move move = referee_random_move(referee, line_state(line));
        if (move == NO_MOVE) {
            cr_assert(line_restart(line, line_state_before(line, 0), 0, &error));
            continue;
        }
        check_move(referee, line_state(line), move);
        cr_assert(line_play(line, move, &error), "%s", error.message);
    }
    free(copy);
    line_free(line);
    referee_free(referee);
    engine_close(game);
}

static void check_example(const char *name) {
    Program *program = compiled_game(&(CompileRequest){.path = name});
    check_games(program);
    program_free(program);
}

Test(round_trip, every_example) {
    for_each_example(check_example);
}
