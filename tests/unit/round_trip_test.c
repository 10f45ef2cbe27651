/* In seeded random games of every bundled example, and of random rules, states and moves survive being
 * written and read. */
#include <criterion/criterion.h>

#include "runtime/engine/engine.h"
#include "runtime/game/line.h"
#include "runtime/game/notation.h"
#include "runtime/game/position.h"
#include "runtime/game/state.h"
#include "runtime/search/graph/packing.h"
#include "tests/unit/examples.h"
#include "tests/unit/random_game.h"

TestSuite(round_trip, .timeout = 300);

enum { MOVES_A_GAME = 120, SEED = 7, RANDOM_GAMES = 20 };

static void check_position(Referee *referee, const State *state, State *copy) {
    Error error = {0};
    Text text = {0};
    position_write(referee, state, &text);
    REQUIRE(position_read(referee, text.bytes, copy, &error), "%s: %s: %s", referee->program->title,
            text.bytes, error.message);
    REQUIRE(memcmp(state, copy, referee->program->state_size) == 0, "%s: %s", referee->program->title,
            text.bytes);
    text_free(&text);
}

static void check_packing(const Program *program, const State *state, State *copy) {
    Packer *packer = packer_new(program);
    Word *key = calloc(packer_most_words(packer), sizeof *key);
    packer_pack(packer, state, key);
    packer_unpack(packer, key, copy);
    REQUIRE(state_equal(program, state, copy), "%s", program->title);
    free(key);
    free(packer);
}

static void check_move(Referee *referee, const State *state, Move move) {
    Error error = {0};
    Text text = {0};
    Move read = NO_MOVE;
    notation_write(referee, state, move, &text);
    REQUIRE(notation_read(referee, state, text.bytes, &read, &error), "%s: %s", referee->program->title,
            error.message);
    REQUIRE(read == move, "%s: %s", referee->program->title, text.bytes);
    text_free(&text);
}

static void check_games(const Program *program) {
    Error error = {0};
    Game *game = engine_open(program, ENGINE_INTERPRETER, NULL, &error);
    Referee *referee = referee_new(game, SEED);
    Line *line = line_new(referee, &error);
    REQUIRE(line, "%s", error.message);
    State *copy = state_new(program, 1);
    for (int i = 0; i < MOVES_A_GAME; i++) {
        check_position(referee, line_state(line), copy);
        check_packing(program, line_state(line), copy);
        const Move move = referee_random_move(referee, line_state(line));
        if (move == NO_MOVE) {
            REQUIRE(line_restart(line, line_state_before(line, 0), 0, &error));
            continue;
        }
        check_move(referee, line_state(line), move);
        REQUIRE(line_play(line, move, &error), "%s", error.message);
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

Test(round_trip, a_concurrent_turn_that_the_second_side_begins) {
    static const char source[] =
        "game \"Alone\"\nimport grid\nboard square(3)\nsides one, two\nturns together\n"
        "piece ship units 1 { moves adjacent }\n"
        "start { if me == two { put my.ship on a1 } }\ntarget draw when stuck\n";
    Program *program = compiled_game(&(CompileRequest){.path = "alone.abg", .text = source});
    check_games(program);
    program_free(program);
}

static void check_random_game(uint64_t seed, void *context) {
    (void)context;
    Text source = {0};
    random_game_write(seed, seed % 2 ? TINY : 0, &source);
    Program *program = compiled_game(&(CompileRequest){.path = "random.abg", .text = text_string(&source)});
    program->title = text_string(&source);
    check_games(program);
    program_free(program);
    text_free(&source);
}

Test(round_trip, random_games) {
    for_each_seed(RANDOM_GAMES, check_random_game, NULL);
}
