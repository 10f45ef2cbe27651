#include <criterion/criterion.h>

#include "compiler/driver/compile.h"
#include "runtime/game/state.h"
#include "runtime/interpreter/interpreter.h"
#include "runtime/interpreter/support.h"
#include "tests/unit/sample_program.h"

TestSuite(support, .timeout = 120);

/* Returns a random state that agrees with `state` on the mask. */
static State *vary_outside(const Program *program, const State *state, const State *mask, Random *random) {
    State *other = sample_random_state(program, random);
    const unsigned char *kept = (const unsigned char *)mask;
    unsigned char *bytes = (unsigned char *)other;
    for (uint32_t i = 0; i < program->state_size; i++)
        bytes[i] = (bytes[i] & ~kept[i]) | (((const unsigned char *)state)[i] & kept[i]);
    return other;
}

/* Returns the number of other states that were tried. */
static int check_entry(const Program *program, Interpreter *interpreter, Entry entry, const State *state,
                       int64_t argument, Random *random) {
    const Machine fresh = {.random = *random};
    Machine machine = fresh;
    Support support;
    Error error = {0};
    cr_assert(
        support_find(&support, SUPPORT_OF_RESULT, program, entry, &machine, state, argument, 2, &error));
    const bool has_faulted = machine.fault != FAULT_NONE;
    int tried = 0;
    for (int round = 0; round < 30 && (!round || !has_faulted); round++) {
        State *other = vary_outside(program, state, support.mask, random);
        if (!round)
            state_copy(program, other, state);
        machine = fresh;
        const int64_t result = interpreter_run(interpreter, entry, &machine, other, argument, 2);
        if (result != support.result && (!round || machine.fault == FAULT_NONE))
            cr_assert_fail("%s: entry %d, round %d", program->title, entry, round);
        tried += round && machine.fault == FAULT_NONE;
        free(other);
    }
    support_free(&support);
    return tried;
}

Test(support, a_change_outside_it_leaves_the_result_of_random_code) {
    int tried = 0;
    for (uint32_t seed = 0; seed < 400; seed++) {
        Program *program = sample_random_program(1 + seed % 2, seed);
        Interpreter *interpreter = interpreter_new(program);
        Random random = random_from_seed(seed);
        for (Entry entry = 0; entry < HOT_ENTRY_COUNT; entry++) {
            State *state = sample_random_state(program, &random);
            tried += check_entry(program, interpreter, entry, state, 1, &random);
            free(state);
        }
        interpreter_free(interpreter);
        program_free(program);
    }
    cr_expect_gt(tried, 30000);
}

/* Plays a random game. At each position it checks the outcome, and the legality of an earlier move. */
static int check_game(const Program *program, Random *random) {
    Interpreter *interpreter = interpreter_new(program);
    State *state = state_new(program, 1);
    Machine machine = {.random = *random};
    Move moves[60];
    int tried = 0;
    interpreter_run(interpreter, ENTRY_START, &machine, state, 0, 0);
    for (uint32_t ply = 0; ply < sizeof moves / sizeof *moves; ply++) {
        tried += check_entry(program, interpreter, ENTRY_OUTCOME, state, 0, random);
        moves[ply] = interpreter_run(interpreter, ENTRY_RANDOM_MOVE, &machine, state, 0, 0);
        if (moves[ply] == NO_MOVE)
            break;
        tried += check_entry(program, interpreter, ENTRY_WHY, state, moves[ply], random);
        tried +=
            check_entry(program, interpreter, ENTRY_WHY, state, moves[random_below(random, ply + 1)], random);
        interpreter_run(interpreter, ENTRY_APPLY, &machine, state, moves[ply], 0);
    }
    free(state);
    interpreter_free(interpreter);
    return tried;
}

Test(support, a_change_outside_it_leaves_the_outcome_and_legality_in_games) {
    static const char *const games[] = {"tic_tac_toe", "connect_four", "chess", "english_draughts",
                                        "reversi",     "hex",          "go",    "nim",
                                        "oware",       "air_combat_2d"};
    Random random = random_from_seed(1);
    for (size_t i = 0; i < sizeof games / sizeof *games; i++) {
        Compilation *compilation = compile(&(CompileRequest){.path = games[i]});
        Error error = {0};
        Program *program = compilation_take_program(compilation, &error);
        cr_assert_not_null(program, "%s", error.message);
        cr_expect_gt(check_game(program, &random), 100, "%s", games[i]);
        program_free(program);
        compilation_free(compilation);
    }
}

#define ADD(...) SAMPLE_ADD(program, __VA_ARGS__)
#define INT(value) sample_integer(program, value)

/* Begins a function with white's stones in set register 0 and black's in 1. */
static Program *begin_function(void) {
    Program *program = sample_program(1);
    program->entries[ENTRY_WHY] = sample_function(program);
    ADD(OP_SET_LOAD, 0, {SAMPLE_WHITE, INT(0)});
    ADD(OP_SET_LOAD, 1, {SAMPLE_BLACK, INT(0)});
    return program;
}

/* Checks the support in a state of one word a side. Sets are written as words. */
static void expect_support(const Program *program, SupportSubject subject, Word white, Word black,
                           Word white_support, Word black_support) {
    State *state = state_new(program, 1);
    *state_writable_set(state, &program->fields[SAMPLE_WHITE], 0) = white;
    *state_writable_set(state, &program->fields[SAMPLE_BLACK], 0) = black;
    Support support;
    Error error = {0};
    cr_assert(support_find(&support, subject, program, ENTRY_WHY, &(Machine){0}, state, 0, 0, &error));
    *state_writable_set(state, &program->fields[SAMPLE_WHITE], 0) = white_support;
    *state_writable_set(state, &program->fields[SAMPLE_BLACK], 0) = black_support;
    cr_expect(state_equal(program, state, support.mask), "white %#llx, black %#llx",
              (unsigned long long)*state_set(support.mask, &program->fields[SAMPLE_WHITE], 0),
              (unsigned long long)*state_set(support.mask, &program->fields[SAMPLE_BLACK], 0));
    support_free(&support);
    free(state);
}

Test(support, one_member_shows_that_a_set_has_any) {
    Program *program = begin_function();
    ADD(OP_SHIFT, 0, {0, INT(1)});
    ADD(OP_INTERSECT, 0, {0, 1});
    ADD(OP_ANY, 2, {0});
    ADD(OP_RETURN, 0, {2});
    expect_support(program, SUPPORT_OF_RESULT, 0x115, 0x228, 0x4, 0x8);
    program_free(program);
}

Test(support, a_flood_rests_on_its_region_and_its_border) {
    Program *program = begin_function();
    ADD(OP_SET_COPY, 2, {SAMPLE_SET(program, 4)});
    ADD(OP_FOR, 2, {INT(1), INT(64)});
    ADD(OP_SHIFT, 3, {2, INT(1)});
    ADD(OP_INTERSECT, 3, {3, 0});
    ADD(OP_UNION, 3, {3, 2});
    ADD(OP_SET_EQUAL, 3, {3, 2});
    ADD(OP_BREAK_IF, 0, {3});
    ADD(OP_SET_COPY, 2, {3});
    ADD(OP_END);
    ADD(OP_COUNT, 2, {2});
    ADD(OP_RETURN, 0, {2});
    expect_support(program, SUPPORT_OF_RESULT, 0xf0f063, 0, 0xe0, 0);
    program_free(program);
}

Test(support, includes_the_branch_that_skipped_a_store) {
    Program *program = begin_function();
    ADD(OP_HAS, 2, {1, INT(8)});
    ADD(OP_IF, 0, {2});
    ADD(OP_SET_STORE, 0, {SAMPLE_WHITE, INT(0), 1});
    ADD(OP_END);
    ADD(OP_HAS, 2, {1, INT(12)});
    ADD(OP_IF, 0, {2});
    ADD(OP_TRIAL);
    ADD(OP_SET_STORE, 0, {SAMPLE_WHITE, INT(0), 1});
    ADD(OP_END);
    ADD(OP_END);
    ADD(OP_SET_LOAD, 0, {SAMPLE_WHITE, INT(0)});
    ADD(OP_HAS, 2, {0, INT(0)});
    ADD(OP_RETURN, 0, {2});
    expect_support(program, SUPPORT_OF_RESULT, 1, 0x1000, 1, 0x100);
    expect_support(program, SUPPORT_OF_RESULT, 1, 0x1100, 0, 0x101);
    program_free(program);
}

Test(support, a_failed_demand_leaves_out_those_that_were_met) {
    Program *program = begin_function();
    for (Operand side = 0; side < SIDE_COUNT; side++) {
        ADD(OP_HAS, 2, {side, INT(side)});
        ADD(OP_DEMAND, 0, {0, 2});
        ADD(OP_EQUAL, 2, {2, INT(0)});
        ADD(OP_IF, 0, {2});
        ADD(OP_RETURN, 0, {INT(0)});
        ADD(OP_END);
    }
    ADD(OP_RETURN, 0, {INT(1)});
    expect_support(program, SUPPORT_OF_DEMAND, 1, 0, 0, 2);
    expect_support(program, SUPPORT_OF_RESULT, 1, 2, 1, 2);
    expect_support(program, SUPPORT_OF_DEMAND, 1, 2, 0, 0);
    program_free(program);
}

Test(support, code_that_nests_too_deep_is_refused) {
    Program *program = begin_function();
    program->functions[1].is_recursive = true;
    for (int i = 0; i < 8; i++)
        ADD(OP_IF, 0, {INT(1)});
    ADD(OP_CALL, 0, {1, 0, 1});
    for (int i = 0; i < 8; i++)
        ADD(OP_END);
    ADD(OP_RETURN);
    State *state = state_new(program, 1);
    Machine machine = {0};
    Support support;
    Error error = {0};
    cr_expect_not(
        support_find(&support, SUPPORT_OF_RESULT, program, ENTRY_WHY, &machine, state, 0, 0, &error));
    cr_expect_eq(error.kind, ERROR_BUDGET);
    cr_expect_eq(machine.recursion, 0);
    free(state);
    program_free(program);
}

Test(support, includes_the_return_that_skipped_a_store) {
    Program *program = begin_function();
    ADD(OP_HAS, 2, {1, INT(8)});
    ADD(OP_IF, 0, {2});
    ADD(OP_RETURN);
    ADD(OP_END);
    ADD(OP_STORE, 0, {SAMPLE_INT8, INT(0), INT(1)});
    ADD(OP_RETURN);
    program->entries[ENTRY_WHY] = sample_function(program);
    ADD(OP_STORE, 0, {SAMPLE_INT8, INT(0), INT(2)});
    ADD(OP_CALL, 2, {1});
    ADD(OP_LOAD, 2, {SAMPLE_INT8, INT(0)});
    ADD(OP_RETURN, 0, {2});
    expect_support(program, SUPPORT_OF_RESULT, 0, 0x100, 0, 0x100);
    program_free(program);
}

Test(support, the_high_bits_of_a_stored_byte_rest_on_its_sign) {
    Program *program = begin_function();
    ADD(OP_HAS, 2, {0, INT(3)});
    ADD(OP_SELECT, 2, {2, INT(0x80), INT(0)});
    ADD(OP_STORE, 0, {SAMPLE_INT8, INT(0), 2});
    ADD(OP_LOAD, 2, {SAMPLE_INT8, INT(0)});
    ADD(OP_AND, 2, {2, INT(0x100)});
    ADD(OP_RETURN, 0, {2});
    expect_support(program, SUPPORT_OF_RESULT, 0, 0, 0x8, 0);
    program_free(program);
}

/* Begins a search for a white stone with a black one after it, whose loop is left open. */
static Program *begin_search(void) {
    Program *program = begin_function();
    ADD(OP_COPY, 3, {INT(1)});
    ADD(OP_EACH, 2, {0});
    ADD(OP_ADD, 4, {2, 3});
    ADD(OP_HAS, 4, {1, 4});
    ADD(OP_IF, 0, {4});
    ADD(OP_RETURN, 0, {INT(1)});
    ADD(OP_END);
    return program;
}

Test(support, a_search_rests_on_what_it_found) {
    Program *program = begin_search();
    ADD(OP_END);
    ADD(OP_RETURN, 0, {INT(0)});
    expect_support(program, SUPPORT_OF_RESULT, 0x111, 0x200, 0x100, 0x200);
    program_free(program);
}

Test(support, a_search_whose_rounds_affect_each_other_rests_on_the_earlier_ones) {
    Program *program = begin_search();
    ADD(OP_COPY, 3, {INT(2)});
    ADD(OP_END);
    ADD(OP_RETURN, 0, {INT(0)});
    expect_support(program, SUPPORT_OF_RESULT, 0x1100, 0x200, 0x1ff, 0x200);
    program_free(program);
}
