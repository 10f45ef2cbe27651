/* The public C interface, on tic-tac-toe. */
#include "runtime/include/abg.h"

#include <criterion/criterion.h>
#include <jansson.h>

#include "compiler/driver/compile.h"
#include "runtime/ir/image.h"

TestSuite(interface, .timeout = 60);

typedef struct {
    AbgGame *game;
    AbgState *state;
    AbgError error;
} Session;

static Text compiled_image(void) {
    Error error = {0};
    Compilation *compilation = compile(&(CompileRequest){.path = "tic_tac_toe"});
    Program *program = compilation_take_program(compilation, &error);
    cr_assert(program, "%s", error.message);
    Text image = {0};
    image_write(program, &image);
    program_free(program);
    compilation_free(compilation);
    return image;
}

static Session open_session(AbgEngine engine) {
    Session session = {0};
    Text image = compiled_image();
    session.game =
        abg_game_open_bytes(image.bytes, image.length,
                            &(AbgOptions){.size = sizeof(AbgOptions), .engine = engine}, &session.error);
    text_free(&image);
    cr_assert(session.game, "%s", session.error.message);
    session.state = abg_state_new(session.game, 7, &session.error);
    cr_assert(session.state, "%s", session.error.message);
    return session;
}

static void close_session(Session *session) {
    abg_state_free(session->state);
    abg_game_free(session->game);
}

static AbgMove play(Session *session, const char *text) {
    AbgMove move = 0;
    cr_assert(abg_move_read(session->state, text, &move, &session->error), "%s", session->error.message);
    cr_assert_str_eq(abg_move_text(session->state, move, &session->error), text);
    cr_assert(abg_state_apply(session->state, move, &session->error));
    return move;
}

static size_t count_moves(Session *session) {
    const AbgMove *moves = NULL;
    size_t count = 0;
    cr_assert(abg_state_moves(session->state, &moves, &count, &session->error));
    return count;
}

Test(interface, a_game_is_played_to_a_win_and_taken_back) {
    static const char *const moves[] = {"a1", "a2", "b2", "a3", "c3"};
    Session session = open_session(ABG_ENGINE_AUTO);
    cr_assert_str_eq(abg_game_title(session.game), "Tic-tac-toe");
    cr_assert_str_eq(abg_game_side(session.game, 1), "o");
    cr_assert_null(abg_game_side(session.game, 2));
    cr_assert_not(abg_state_undo(session.state));
    for (int ply = 0; ply < 5; ply++) {
        cr_assert_eq(abg_state_mover(session.state), ply % 2);
        cr_assert_eq(count_moves(&session), 9U - ply);
        play(&session, moves[ply]);
    }
    AbgOutcome outcome;
    cr_assert(abg_state_outcome(session.state, &outcome, &session.error));
    cr_assert(outcome.result == ABG_WIN && outcome.winner == 0);
    cr_assert_eq(count_moves(&session), 0);
    cr_assert(abg_state_undo(session.state));
    cr_assert_eq(count_moves(&session), 5);
    close_session(&session);
}

Test(interface, mistakes_are_errors_and_change_nothing) {
    Session session = open_session(ABG_ENGINE_INTERPRETER);
    AbgMove move = play(&session, "b2");
    cr_assert_not(abg_state_apply(session.state, move, &session.error));
    cr_assert_eq(session.error.kind, ABG_ERROR_INPUT);
    cr_assert_not(abg_state_apply(session.state, -5, &session.error));
    cr_assert_null(abg_move_text(session.state, INT64_MAX, &session.error));
    cr_assert_not(abg_move_read(session.state, "b2", &move, &session.error));
    cr_assert_not(abg_state_read(session.state, "x: mark z9; turn o", &session.error));
    cr_assert(strstr(session.error.message, "z9"), "%s", session.error.message);
    cr_assert_eq(count_moves(&session), 8);
    close_session(&session);
}

/* The first is cut within a character when it is quoted. */
Test(interface, a_message_is_utf8_whatever_it_quotes) {
    static const char *const moves[] = {"xééééééééééééééééééééééééééééééééééééééééé", "caf\xe9"};
    Session session = open_session(ABG_ENGINE_INTERPRETER);
    for (size_t i = 0; i < sizeof moves / sizeof *moves; i++) {
        cr_assert_not(abg_state_play(session.state, moves[i], &session.error));
        json_t *decoded = json_string(session.error.message);
        cr_assert(decoded && strstr(session.error.message, "cannot read"), "%s", session.error.message);
        json_decref(decoded);
    }
    close_session(&session);
}

/* Programs that were linked with libabg.so.1 hold these numbers. */
Test(interface, the_structures_and_constants_are_those_of_the_first_release) {
    cr_assert(sizeof(AbgError) == 4100 && offsetof(AbgError, message) == 4);
    cr_assert(offsetof(AbgOptions, engine) == sizeof(size_t) &&
              offsetof(AbgOptions, params) == 2 * sizeof(size_t));
    cr_assert(sizeof(AbgOutcome) == 16 && offsetof(AbgOutcome, winner) == 4 &&
              offsetof(AbgOutcome, margin) == 8);
    cr_assert(sizeof(AbgTally) == 40 && offsetof(AbgTally, draws) == 16 &&
              offsetof(AbgTally, unfinished) == 24 && offsetof(AbgTally, moves) == 32);
    cr_assert(ABG_ERROR_INPUT == 1 && ABG_ERROR_USAGE == 2 && ABG_ERROR_SYSTEM == 3);
    cr_assert(ABG_ENGINE_AUTO == 0 && ABG_ENGINE_INTERPRETER == 1 && ABG_ENGINE_NATIVE == 2);
    cr_assert(ABG_ONGOING == 0 && ABG_DRAW == 1 && ABG_WIN == 2);
}

Test(interface, a_position_goes_from_one_state_to_another_as_text) {
    Session first = open_session(ABG_ENGINE_INTERPRETER);
    Session second = open_session(ABG_ENGINE_INTERPRETER);
    play(&first, "b2");
    cr_assert(abg_state_read(second.state, abg_state_text(first.state, &first.error), &second.error));
    cr_assert_eq(abg_state_mover(second.state), 1);
    cr_assert_eq(count_moves(&second), 8);
    close_session(&first);
    close_session(&second);
}

static AbgTally tally_of(AbgEngine engine, uint64_t games, uint32_t limit, unsigned threads) {
    Session session = open_session(engine);
    AbgTally tally;
    cr_assert(abg_state_playouts(session.state, games, limit, threads, NULL, &tally, &session.error));
    cr_assert_eq(count_moves(&session), 9);
    close_session(&session);
    return tally;
}

/* The first side wins 737 of 1260 uniformly random games. */
Test(interface, playouts_are_uniform_whatever_the_engine_and_the_threads) {
    enum { PLAYOUTS = 12600, EXPECTED_WINS = 7370, FIVE_DEVIATIONS = 277 };
    const AbgTally alone = tally_of(ABG_ENGINE_INTERPRETER, PLAYOUTS, 100, 1);
    const AbgTally shared = tally_of(ABG_ENGINE_AUTO, PLAYOUTS, 100, 3);
    cr_assert_lt(abs((int)alone.wins[0] - EXPECTED_WINS), FIVE_DEVIATIONS);
    cr_assert_eq(alone.wins[0] + alone.wins[1] + alone.draws, PLAYOUTS);
    cr_assert_arr_eq(&alone, &shared, sizeof alone);
    const AbgTally cut = tally_of(ABG_ENGINE_INTERPRETER, 7, 3, 0);
    cr_assert(cut.unfinished == 7 && cut.moves == 21);
}

Test(interface, a_damaged_or_missing_image_is_refused) {
    AbgError error = {0};
    Text image = compiled_image();
    image.bytes[image.length / 2] ^= 1;
    cr_assert_null(abg_game_open_bytes(image.bytes, image.length, NULL, &error));
    cr_assert_eq(error.kind, ABG_ERROR_INPUT);
    text_free(&image);
    cr_assert_null(abg_game_open("absent/game.abgc", NULL, &error));
    cr_assert(strstr(error.message, "absent/game.abgc"));
    cr_assert_null(abg_game_open_bytes(NULL, 0, NULL, NULL));
    cr_assert_null(abg_game_open_built(NULL, &error));
    cr_assert_eq(error.kind, ABG_ERROR_USAGE);
}

Test(interface, options_of_a_later_version_are_taken_only_if_they_ask_nothing_new) {
    struct {
        AbgOptions known;
        int64_t added;
    } later = {{.size = sizeof later, .engine = ABG_ENGINE_INTERPRETER}, 0};
    AbgError error;
    AbgGame *game = abg_game_open("tic_tac_toe", &later.known, &error);
    cr_assert(game && abg_game_engine(game) == ABG_ENGINE_INTERPRETER);
    abg_game_free(game);
    later.added = 1;
    cr_assert_null(abg_game_open("tic_tac_toe", &later.known, &error));
    cr_assert(strstr(error.message, "later libabg"));
    cr_assert_null(abg_game_open("tic_tac_toe", &(AbgOptions){0}, &error));
    cr_assert_null(
        abg_game_open("tic_tac_toe", &(AbgOptions){.size = sizeof(AbgOptions), .engine = 9}, &error));
}

Test(interface, a_search_answers_and_leaves_the_state_alone) {
    Session session = open_session(ABG_ENGINE_INTERPRETER);
    cr_assert(abg_state_play(session.state, "a1 a2 b2 a3", &session.error));
    AbgAnswer *answer =
        abg_state_ask(session.state, (const char *[]){"solve", "--shortest", NULL}, NULL, &session.error);
    cr_assert(answer, "%s", session.error.message);
    cr_assert_eq(abg_state_length(session.state), 4);
    close_session(&session);
    cr_assert_str_eq(abg_answer_get(answer, "value"), "win");
    cr_assert_str_eq(abg_answer_get(answer, "best.0"), "c3");
    cr_assert_str_eq(abg_answer_get(answer, "plies"), "1");
    cr_assert_str_eq(abg_answer_get(answer, ""), abg_answer_json(answer));
    cr_assert(!abg_answer_get(answer, "best.1") && !abg_answer_get(answer, "best.x") &&
              !abg_answer_get(answer, "value.0") && !abg_answer_get(answer, "stopped"));
    abg_answer_free(answer);
}

Test(interface, a_flag_stops_long_work) {
    Session session = open_session(ABG_ENGINE_INTERPRETER);
    const AbgStop stop = 1;
    AbgTally tally;
    cr_assert(abg_state_playouts(session.state, UINT64_MAX, 9, 2, &stop, &tally, &session.error));
    AbgAnswer *answer = abg_state_ask(session.state, (const char *[]){"bench", "--time", "1000", NULL}, &stop,
                                      &session.error);
    cr_assert(answer && abg_answer_get(answer, "stopped"));
    abg_answer_free(answer);
    close_session(&session);
}

Test(interface, buffers_are_filled_exactly_or_refused) {
    enum { CELLS = 9, VALUES = 4 * CELLS, CENTRE = 4 };
    Session session = open_session(ABG_ENGINE_INTERPRETER);
    play(&session, "b2");
    float values[VALUES];
    uint8_t mask[CELLS];
    cr_assert_not(abg_state_observe(session.state, 0, values, VALUES - 1, &session.error));
    cr_assert_not(abg_state_observe(session.state, 2, values, VALUES, &session.error));
    cr_assert_not(abg_state_mask(session.state, mask, CELLS - 1, &session.error));
    cr_assert_eq(session.error.kind, ABG_ERROR_USAGE);
    cr_assert(abg_state_observe(session.state, 1, values, VALUES, &session.error), "%s",
              session.error.message);
    cr_assert(abg_state_mask(session.state, mask, CELLS, &session.error), "%s", session.error.message);
    for (int cell = 0; cell < CELLS; cell++)
        cr_assert(values[cell] == 0 && values[CELLS + cell] == (cell == CENTRE) &&
                  mask[cell] == (cell != CENTRE));
    AbgAnswer *description = abg_game_describe(session.game, &session.error);
    cr_assert_str_eq(abg_answer_get(description, "cells.4"), "b2");
    cr_assert_str_eq(abg_answer_get(description, "planes.1"), "their mark");
    abg_answer_free(description);
    close_session(&session);
}
