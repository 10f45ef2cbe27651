/* The public C interface, on tic-tac-toe. */
#include "runtime/include/abg.h"

#include <criterion/criterion.h>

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
    session.game = abg_game_load(image.bytes, image.length, engine, &session.error);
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

/* The first side wins 737 of 1260 uniformly random games. */
Test(interface, playouts_are_uniform_and_leave_the_state_alone) {
    enum { PLAYOUTS = 12600, EXPECTED_WINS = 7370, FIVE_DEVIATIONS = 277 };
    Session session = open_session(ABG_ENGINE_AUTO);
    AbgOutcome outcome;
    uint64_t played = 0;
    int wins = 0;
    for (int playout = 0; playout < PLAYOUTS; playout++) {
        const bool is_played =
            abg_state_playout(session.state, UINT64_MAX, &outcome, &played, &session.error);
        wins += is_played && outcome.result == ABG_WIN && outcome.winner == 0;
    }
    cr_assert_lt(abs(wins - EXPECTED_WINS), FIVE_DEVIATIONS);
    cr_assert(abg_state_playout(session.state, 3, &outcome, &played, &session.error));
    cr_assert(outcome.result == ABG_ONGOING && played == 3);
    cr_assert_eq(count_moves(&session), 9);
    close_session(&session);
}

Test(interface, a_damaged_or_missing_image_is_refused) {
    AbgError error = {0};
    Text image = compiled_image();
    image.bytes[image.length / 2] ^= 1;
    cr_assert_null(abg_game_load(image.bytes, image.length, ABG_ENGINE_INTERPRETER, &error));
    cr_assert_eq(error.kind, ABG_ERROR_INPUT);
    text_free(&image);
    cr_assert_null(abg_game_load_file("absent/game.abgc", ABG_ENGINE_INTERPRETER, &error));
    cr_assert(strstr(error.message, "absent/game.abgc"));
}
