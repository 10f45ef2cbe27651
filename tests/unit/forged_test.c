/* Code from a file need not keep the rules of the language, and the C around it must cope. */
#include "runtime/engine/engine.h"
#include "runtime/game/notation.h"
#include "runtime/game/state.h"
#include "runtime/ir/image.h"
#include "runtime/search/agents/walk.h"
#include "runtime/search/concurrent/duel.h"
#include "runtime/search/solve.h"
#include "runtime/search/tables/census.h"
#include "tests/unit/examples.h"
#include "tests/unit/sample_program.h"
#include "tests/unit/sitting.h"

TestSuite(forged, .timeout = 60);

Test(forged, a_concurrent_turn_with_more_steps_than_units_is_refused) {
    static const char source[] = "game \"Endless\"\nsides one, two\nmove begin { then more }\n"
                                 "step more { then more }\ntarget draw when stuck\n";
    Sitting sitting = open_sitting((CompileRequest){.path = "endless.abg", .text = source});
    sitting.program->turn_order = TURNS_TOGETHER;
    Budget budget = {0};
    Error error = {0};
    Duel duel;
    budget_start(&budget);
    cr_assert(duel_open(&duel, sitting.line, &budget, &error));
    cr_assert_not(duel_explore(&duel, 1, &error));
    cr_assert(strstr(error.message, "more steps than there are units"), "%s", error.message);
    duel_free(&duel);
    close_sitting(&sitting);
}

Test(forged, any_number_is_a_move_whose_rule_and_arguments_can_be_looked_up) {
    Program *compiled = compiled_game(&(CompileRequest){.path = "tic_tac_toe"});
    Text image = {0};
    Error error = {0};
    image_write(compiled, &image);
    Program *program = image_read(image.bytes, image.length, &error);
    cr_assert(program, "%s", error.message);
    cr_assert_str_empty(program->rules[move_rule(INT64_MAX)].name);
    cr_assert_lt(move_argument(INT64_MAX, program->rules[0].parameters), program->board.slots);
    program_free(program);
    program_free(compiled);
    text_free(&image);
}

Test(forged, endgame_tables_begin_from_an_empty_board_whatever_the_blank_state_holds) {
    Sitting sitting = open_sitting((CompileRequest){.path = "air_combat_2d"});
    Program *program = sitting.program;
    program->entries[ENTRY_BLANK] = program->entries[ENTRY_START];
    Error error = {0};
    Game *game = engine_open(program, ENGINE_INTERPRETER, NULL, &error);
    Referee *referee = referee_new(game, 0);
    State *blank = state_new(program, 1);
    referee_blank(referee, blank);
    cr_assert_eq(count_pieces(program, blank), 4);

    Census census;
    cr_assert(census_open(&census, referee));
    cr_assert_eq(count_pieces(program, census.blank), 0);
    census_free(&census);
    free(blank);
    referee_free(referee);
    engine_close(game);
    close_sitting(&sitting);
}

Test(forged, a_game_that_goes_on_without_a_move_stops_each_search) {
    SolveMethod *const methods[] = {solve_alphabeta, solve_pns};
    Program *program = compiled_game(&(CompileRequest){.path = "tic_tac_toe"});
    program->entries[ENTRY_MOVES] = program->entries[ENTRY_OUTCOME];
    Error error = {0};
    Game *game = engine_open(program, ENGINE_INTERPRETER, NULL, &error);
    Referee *referee = referee_new(game, 0);
    Line *line = line_new(referee, &error);
    for (size_t i = 0; i < sizeof methods / sizeof *methods; i++) {
        Budget budget = {0};
        Solution solution = {0};
        budget_start(&budget);
        cr_assert_not(methods[i](line, &(SolveRequest){0}, &budget, &solution, &error));
        cr_assert(strstr(error.message, "contradict themselves"), "%s", error.message);
        solution_free(&solution);
    }
    line_free(line);
    referee_free(referee);
    engine_close(game);
    program_free(program);
}

Test(forged, a_question_changes_no_state_and_reaches_only_points) {
    static const Word points[] = {0xff};
    Program *program = sample_program(1);
    program->board.points = points;
    program->entries[ENTRY_REACH] = sample_function(program);
    SAMPLE_ADD(program, OP_STORE, 0, {SAMPLE_MOVER, sample_integer(program, 0), sample_integer(program, 1)});
    SAMPLE_ADD(program, OP_OUTPUT, 0, {SAMPLE_SET(program, 2, 63)});
    SAMPLE_ADD(program, OP_RETURN);
    Error error = {0};
    Game *game = engine_open(program, ENGINE_INTERPRETER, NULL, &error);
    Referee *referee = referee_new(game, 0);
    State *state = state_new(program, 1);
    Word reached = 0;
    referee_reach(referee, state, 0, 0, 0, points, NULL, &reached);
    cr_expect_eq(reached, 1 << 2);
    cr_expect_eq(state_mover(program, state), 0);
    free(state);
    referee_free(referee);
    engine_close(game);
    program_free(program);
}

/* Each `x` may be a sign or a letter. */
Test(forged, a_move_text_of_many_signs_is_soon_compared) {
    Program *program = sample_program(1);
    Text name = {0};
    Text typed = {0};
    for (int i = 0; i < 60; i++) {
        text_add(&name, "x-");
        text_add(&typed, i % 2 ? "x" : "xx");
    }
    text_add(&name, "y");
    program->rules[0] = (Rule){.name = name.bytes, .kind = NO_INDEX};
    Referee referee = {.program = program};
    cr_expect_not(notation_names(&referee, NULL, 0, typed.bytes));
    cr_expect(notation_names(&referee, NULL, 0, name.bytes));
    text_free(&name);
    text_free(&typed);
    program_free(program);
}

Test(forged, playouts_that_make_no_move_end_within_a_budget_of_nodes) {
    Program *program = compiled_game(&(CompileRequest){.path = "tic_tac_toe"});
    program->entries[ENTRY_PLAYOUT] = program->entries[ENTRY_OUTCOME];
    Error error = {0};
    Game *game = engine_open(program, ENGINE_INTERPRETER, NULL, &error);
    Walk walk;
    Budget budget = {.node_limit = 1};
    budget_start(&budget);
    cr_assert(walk_open(&walk, game, 0, &error));
    walk_return(&walk);
    cr_assert_eq(walk_play_out(&walk, &budget).result, RESULT_DRAW);
    cr_assert_eq(walk.played_out, 0);
    walk_close(&walk);
    engine_close(game);
    program_free(program);
}

Test(forged, a_concurrent_state_whose_parts_change_is_refused) {
    Sitting sitting = open_sitting((CompileRequest){.path = "air_combat_concurrent"});
    Budget budget = {0};
    Error error = {0};
    Duel duel;
    budget_start(&budget);
    cr_assert(duel_open(&duel, sitting.line, &budget, &error) && duel_explore(&duel, 1, &error));
    cr_assert(duel_list_parts(&duel, line_state(sitting.line), &error));
    duel_junction(&duel, 0)->counts[1]++;
    cr_assert_not(duel_list_parts(&duel, line_state(sitting.line), &error));
    cr_assert(strstr(error.message, "contradict themselves"), "%s", error.message);
    duel_free(&duel);
    close_sitting(&sitting);
}
