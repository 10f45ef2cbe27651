/* Code from a file need not keep the rules of the language, and the C around it must cope. */
#include "runtime/ir/image.h"
#include "runtime/search/concurrent/duel.h"
#include "tests/unit/examples.h"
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
