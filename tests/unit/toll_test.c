/* Rules that would work for years are stopped, on either engine; and ordinary ones pay next to nothing. */
#include "runtime/ir/toll.h"

#include <pthread.h>
#include <stdlib.h>

#include "runtime/game/history.h"
#include "runtime/game/state.h"
#include "runtime/interpreter/support.h"
#include "runtime/ir/image.h"
#include "runtime/ir/verify.h"
#include "tests/unit/examples.h"
#include "tests/unit/sample_program.h"
#include "tests/unit/sitting.h"

TestSuite(toll, .timeout = 120);

static const EngineChoice ENGINES[] = {ENGINE_INTERPRETER, ENGINE_BEST_SPEED};

static void make_impatient(Referee *referee) {
    referee->machine.allowance = FREE_WORK / 16;
    referee->machine.patience = 0.01;
}

/* The last function becomes the entry that counts. The program goes through its file, as a stranger's would.
 */
static void assert_is_stopped(Program *made) {
    Error error = {0};
    Text image = {0};
    made->entries[ENTRY_COUNT] = made->function_count - 1;
    image_write(made, &image);
    Program *program = image_read(image.bytes, image.length, &error);
    cr_assert(program, "%s", error.message);
    for (size_t i = 0; i < sizeof ENGINES / sizeof *ENGINES; i++) {
        Game *game = engine_open(program, ENGINES[i], NULL, &error);
        Referee *referee = referee_new(game, 0);
        State *state = state_new(program, 1);
        History *history = history_new(program);
        history_attach(history, &referee->machine);
        make_impatient(referee);
        referee_count_moves(referee, state);
        cr_assert_eq(referee->machine.fault, FAULT_TIME);
        referee_take_fault(referee, &error);
        cr_assert(strstr(error.message, "the rules were stopped"), "%s", error.message);
        referee_apply(referee, state, 0);
        cr_assert(!referee_has_fault(referee));
        history_free(history);
        free(state);
        referee_free(referee);
        engine_close(game);
    }
    program_free(program);
    program_free(made);
    text_free(&image);
}

/* The draw keeps LLVM from working the loops out. */
static void add_loops(Program *program, uint32_t depth, Operand last) {
    const Operand one = sample_integer(program, 1);
    for (uint32_t i = 0; i < depth; i++)
        SAMPLE_ADD(program, OP_FOR, 3 + i, {one, last});
    SAMPLE_ADD(program, OP_RANDOM, 2, {last});
    SAMPLE_ADD(program, OP_IF, 0, {2});
    SAMPLE_ADD(program, OP_RANDOM, 2, {2});
    SAMPLE_ADD(program, OP_END);
    for (uint32_t i = 0; i < depth; i++)
        SAMPLE_ADD(program, OP_END);
    SAMPLE_ADD(program, OP_RETURN, 0, {one});
}

Test(toll, stops_one_long_loop) {
    Program *program = sample_program(1);
    sample_function(program);
    add_loops(program, 1, sample_integer(program, INT64_MAX));
    assert_is_stopped(program);
}

Test(toll, stops_short_loops_that_nest) {
    Program *program = sample_program(2);
    sample_function(program);
    add_loops(program, 10, sample_integer(program, 100));
    assert_is_stopped(program);
}

static void add_two_calls(Program *program, uint32_t callee, Operand argument) {
    SAMPLE_ADD(program, OP_RANDOM, 2, {sample_integer(program, 2)});
    SAMPLE_ADD(program, OP_CALL, 2, {callee, argument, 2});
    SAMPLE_ADD(program, OP_CALL, 2, {callee, argument, 2});
}

Test(toll, stops_calls_that_double_with_no_loop) {
    Program *program = sample_program(1);
    for (int i = 0; i < 60; i++) {
        add_two_calls(program, sample_function(program) - 1, 0);
        SAMPLE_ADD(program, OP_RETURN, 0, {2});
    }
    assert_is_stopped(program);
}

Test(toll, stops_recursion_that_branches_within_its_depth) {
    Program *program = sample_program(1);
    const uint32_t function = sample_function(program);
    program->functions[function].is_recursive = true;
    SAMPLE_ADD(program, OP_ADD, 3, {0, sample_integer(program, 1)});
    SAMPLE_ADD(program, OP_LESS, 4, {3, sample_integer(program, 100)});
    SAMPLE_ADD(program, OP_IF, 0, {4});
    add_two_calls(program, function, 3);
    SAMPLE_ADD(program, OP_END);
    SAMPLE_ADD(program, OP_RETURN, 0, {3});
    assert_is_stopped(program);
}

/* Each look passes every state that was remembered, so a round costs ever more. */
Test(toll, stops_looks_at_a_history_of_one_state) {
    Program *program = sample_program(1);
    const Operand one = sample_integer(program, 1);
    sample_function(program);
    SAMPLE_ADD(program, OP_FOR, 3, {one, sample_integer(program, 200000)});
    SAMPLE_ADD(program, OP_REMEMBER);
    SAMPLE_ADD(program, OP_END);
    SAMPLE_ADD(program, OP_FOR, 3, {one, sample_integer(program, 200000)});
    SAMPLE_ADD(program, OP_SEEN, 2);
    SAMPLE_ADD(program, OP_ADD, 0, {0, 2});
    SAMPLE_ADD(program, OP_END);
    SAMPLE_ADD(program, OP_RETURN, 0, {0});
    assert_is_stopped(program);
}

/* The trial never runs, but it makes the frame large that the interpreter saves for each inner call. */
Test(toll, stops_recursion_that_only_moves_its_frame) {
    Program *program = sample_program(1);
    program->state_size = 1 << 21;
    const Operand zero = sample_integer(program, 0);
    const uint32_t function = sample_function(program);
    program->functions[function].is_recursive = true;
    SAMPLE_ADD(program, OP_FOR, 3, {sample_integer(program, 1), 1});
    SAMPLE_ADD(program, OP_TRIAL);
    SAMPLE_ADD(program, OP_END);
    SAMPLE_ADD(program, OP_END);
    SAMPLE_ADD(program, OP_FOR, 3, {0, sample_integer(program, INT32_MAX)});
    SAMPLE_ADD(program, OP_CALL, 2, {function, sample_integer(program, INT64_MAX), zero});
    SAMPLE_ADD(program, OP_END);
    SAMPLE_ADD(program, OP_RETURN, 0, {zero});
    assert_is_stopped(program);
}

Test(toll, stops_a_trace) {
    Program *program = sample_program(1);
    program->entries[ENTRY_WHY] = sample_function(program);
    SAMPLE_ADD(program, OP_FOR, 3, {0, sample_integer(program, INT64_MAX)});
    for (int i = 0; i < 10000; i++)
        SAMPLE_ADD(program, OP_COPY, 2, {3});
    SAMPLE_ADD(program, OP_END);
    SAMPLE_ADD(program, OP_RETURN, 0, {0});
    cr_assert(program_set_tolls(program));
    Machine machine = {.renew = toll_renew_credit, .allowance = FREE_WORK / 16, .patience = 0.01};
    State *state = state_new(program, 1);
    Support support;
    Error error = {0};
    cr_assert_not(
        support_find(&support, SUPPORT_OF_RESULT, program, ENTRY_WHY, &machine, state, 0, 0, &error));
    cr_assert_eq(machine.fault, FAULT_TIME);
    free(state);
    program_free(program);
}

static void *set_tolls(void *program) {
    return program_set_tolls(program) ? program : NULL;
}

Test(toll, the_deepest_calls_in_the_deepest_blocks_need_little_stack) {
    Program *program = sample_program(1);
    for (uint32_t function = 1; function < MAX_CALL_DEPTH; function++) {
        sample_function(program);
        for (int i = 0; i < MAX_BLOCK_DEPTH; i++)
            SAMPLE_ADD(program, OP_IF);
        SAMPLE_ADD(program, OP_CALL, 2, {(function + 1) % MAX_CALL_DEPTH});
        for (int i = 0; i < MAX_BLOCK_DEPTH; i++)
            SAMPLE_ADD(program, OP_END);
        SAMPLE_ADD(program, OP_RETURN);
    }
    Error error = {0};
    cr_assert(program_verify(program, &error), "%s", error.message);
    pthread_attr_t attributes;
    pthread_t thread;
    void *result = NULL;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 1 << 20);
    cr_assert_eq(pthread_create(&thread, &attributes, set_tolls, program), 0);
    pthread_join(thread, &result);
    pthread_attr_destroy(&attributes);
    cr_assert_eq(result, program);
    program_free(program);
}

static const char VAST[] = "game \"Vast\"\nboard lattice(400, 250)\nsides one, two\n"
                           "move link(a in points, b in points) {}\ntarget draw when stuck\n";

Test(toll, a_list_of_too_many_moves_is_refused) {
    for (size_t i = 0; i < sizeof ENGINES / sizeof *ENGINES; i++) {
        Sitting sitting = open_sitting_on((CompileRequest){.path = "vast.abg", .text = VAST}, ENGINES[i]);
        Error error = {0};
        sitting.referee->machine.allowance = FREE_WORK;
        cr_assert_eq(referee_moves(sitting.referee, line_state(sitting.line), &sitting.legal), 0);
        referee_take_fault(sitting.referee, &error);
        cr_assert(strstr(error.message, "too many to list"), "%s", error.message);
        close_sitting(&sitting);
    }
}

/* Of its 10^10 moves, 57% come after the first 2^32. */
Test(toll, a_random_move_may_be_any_of_more_than_2_to_the_32) {
    enum { DRAWS = 12 };
    Sitting sitting = open_sitting((CompileRequest){.path = "vast.abg", .text = VAST});
    int late = 0;
    for (int i = 0; i < DRAWS && !late; i++) {
        const Move move = referee_random_move(sitting.referee, line_state(sitting.line));
        late += move_argument(move, sitting.program->rules[0].parameters) > sitting.program->board.slots / 2;
    }
    cr_assert_gt(late, 0);
    close_sitting(&sitting);
}

Test(toll, work_over_many_calls_is_not_held_against_one) {
    Sitting sitting = open_sitting((CompileRequest){.path = "tic_tac_toe"});
    sitting.referee->machine.allowance = FREE_WORK;
    sitting.referee->machine.patience = 0;
    int renewals = 0;
    for (int i = 0; i < 100; i++) {
        sitting.referee->machine.credit = 0;
        referee_playouts(sitting.referee, line_state(sitting.line), 10, 9);
        renewals += (int)sitting.referee->machine.laps;
    }
    cr_assert_eq(renewals, 100);
    close_sitting(&sitting);
}

Test(toll, listing_and_making_the_moves_of_a_small_game_are_free) {
    Program *program = compiled_game(&(CompileRequest){.path = "breakthrough"});
    cr_assert_null(program->functions[program->entries[ENTRY_MOVES]].tolls);
    cr_assert_null(program->functions[program->entries[ENTRY_APPLY]].tolls);
    program_free(program);
}
