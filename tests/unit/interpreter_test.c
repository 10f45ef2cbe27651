#include <criterion/criterion.h>

#include "runtime/game/state.h"
#include "runtime/interpreter/interpreter.h"
#include "runtime/ir/verify.h"
#include "tests/unit/sample_program.h"

TestSuite(interpreter, .timeout = 60);

static const uint32_t WIDTHS[] = {1, 2, 7};

#define FOR_EACH_WIDTH(words)                                                                                \
    for (uint32_t width = 0, (words); width < sizeof WIDTHS / sizeof *WIDTHS && ((words) = WIDTHS[width]);   \
         width++)

/* The function that is added last is the one that runs, as a cold entry. */
typedef struct {
    Program *program;
    State *state;
    Machine machine;
    Point last;
} Bench;

#define ADD(...) SAMPLE_ADD(bench.program, __VA_ARGS__)
#define INT(value) sample_integer(bench.program, value)
#define SET(...) SAMPLE_SET(bench.program, __VA_ARGS__)
#define NO_POINTS sample_set(bench.program, (const Point[]){NOWHERE})

static Bench open_bench(uint32_t words) {
    Program *program = sample_program(words);
    sample_function(program);
    return (Bench){.program = program, .state = state_new(program, 1), .last = (Point)words * WORD_BITS - 1};
}

static void close_bench(Bench *bench) {
    free(bench->state);
    program_free(bench->program);
}

/* Ends the function by returning `result`, runs it, and begins another. */
static int64_t run_with(Bench *bench, Operand result, int64_t a, int64_t b) {
    Program *program = bench->program;
    SAMPLE_ADD(program, OP_RETURN, 0, {result});
    program->entries[ENTRY_SETTLE] = program->function_count - 1;
    Error error = {0};
    cr_assert(program_verify(program, &error), "%s", error.message);
    Interpreter *interpreter = interpreter_new(program);
    const int64_t value = interpreter_run(interpreter, ENTRY_SETTLE, &bench->machine, bench->state, a, b);
    interpreter_free(interpreter);
    sample_function(program);
    return value;
}

static int64_t run(Bench *bench, Operand result) {
    return run_with(bench, result, 0, 0);
}

static int64_t integer_of(Bench *bench, Opcode opcode, Operand a, Operand b, Operand c) {
    SAMPLE_ADD(bench->program, opcode, 2, {a, b, c});
    return run(bench, 2);
}

/* Returns whether set register 0 ends up as the constant `expected`. */
static bool leaves_set(Bench *bench, Operand expected) {
    Word output[8] = {0};
    bench->machine.output = output;
    SAMPLE_ADD(bench->program, OP_OUTPUT, 0, {0});
    run(bench, 0);
    bench->machine.output = NULL;
    return set_equal(output, program_set(bench->program, expected), bench->program->board.words);
}

static bool gives_set(Bench *bench, Opcode opcode, Operand a, Operand b, Operand c, Operand expected) {
    SAMPLE_ADD(bench->program, OP_SET_COPY, 0, {SAMPLE_SET(bench->program, 33, bench->last - 7)});
    SAMPLE_ADD(bench->program, opcode, 0, {a, b, c});
    return leaves_set(bench, expected);
}

Test(interpreter, arithmetic_is_total) {
    static const struct {
        Opcode opcode;
        int64_t a, b, expected;
    } cases[] = {
        {OP_ADD, 2, 3, 5},          {OP_ADD, INT64_MAX, 1, INT64_MIN},
        {OP_SUBTRACT, 2, 3, -1},    {OP_SUBTRACT, INT64_MIN, 1, INT64_MAX},
        {OP_MULTIPLY, -4, 3, -12},  {OP_MULTIPLY, INT64_MIN, -1, INT64_MIN},
        {OP_DIVIDE, 7, 2, 3},       {OP_DIVIDE, -7, 2, -4},
        {OP_DIVIDE, 7, 0, 0},       {OP_DIVIDE, INT64_MIN, -1, 0},
        {OP_REMAINDER, 7, 3, 1},    {OP_REMAINDER, -7, 3, 2},
        {OP_REMAINDER, 7, 0, 0},    {OP_REMAINDER, INT64_MIN, -1, 0},
        {OP_MINIMUM, -1, 1, -1},    {OP_MAXIMUM, -1, 1, 1},
        {OP_AND, 12, 10, 8},        {OP_OR, 12, 10, 14},
        {OP_XOR, 12, 10, 6},        {OP_SHIFT_RIGHT, -1, 60, 15},
        {OP_SHIFT_RIGHT, 8, 65, 4}, {OP_EQUAL, 3, 3, 1},
        {OP_EQUAL, 3, 4, 0},        {OP_LESS, -1, 0, 1},
        {OP_LESS, 0, 0, 0},         {OP_BELOW, -1, 0, 0},
        {OP_BELOW, 0, -1, 1},
    };
    Bench bench = open_bench(1);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        ADD(cases[i].opcode, 0, {0, 1});
        cr_expect_eq(run_with(&bench, 0, cases[i].a, cases[i].b), cases[i].expected, "case %zu", i);
    }
    cr_expect_eq(integer_of(&bench, OP_COPY, INT(-9), 0, 0), -9);
    cr_expect_eq(integer_of(&bench, OP_SELECT, INT(2), INT(5), INT(6)), 5);
    cr_expect_eq(integer_of(&bench, OP_SELECT, INT(0), INT(5), INT(6)), 6);
    cr_expect_eq(integer_of(&bench, OP_LOOKUP, SAMPLE_INT_TABLE, INT(1), 0), -20);
    cr_expect_eq(integer_of(&bench, OP_LOOKUP, SAMPLE_INT_TABLE, INT(3), 0), 0);
    cr_expect_eq(integer_of(&bench, OP_LOOKUP, SAMPLE_INT_TABLE, INT(-1), 0), 0);
    close_bench(&bench);
}

Test(interpreter, makes_sets) {
    FOR_EACH_WIDTH (words) {
        Bench bench = open_bench(words);
        const Point last = bench.last;
        const Operand left = SET(1, 5, last);
        const Operand right = SET(5, last - 1);
        cr_expect(gives_set(&bench, OP_SET_COPY, left, 0, 0, left));
        cr_expect(gives_set(&bench, OP_UNION, left, right, 0, SET(1, 5, last - 1, last)));
        cr_expect(gives_set(&bench, OP_INTERSECT, left, right, 0, SET(5)));
        cr_expect(gives_set(&bench, OP_DIFFERENCE, left, right, 0, SET(1, last)));
        cr_expect(gives_set(&bench, OP_SET_SELECT, INT(-1), left, right, left));
        cr_expect(gives_set(&bench, OP_SET_SELECT, INT(0), left, right, right));
        cr_expect(gives_set(&bench, OP_SINGLE, INT(last), 0, 0, SET(last)));
        cr_expect(gives_set(&bench, OP_SINGLE, INT(last + 1), 0, 0, NO_POINTS));
        cr_expect(gives_set(&bench, OP_SINGLE, INT(-1), 0, 0, NO_POINTS));
        cr_expect(gives_set(&bench, OP_ROW, SAMPLE_SET_TABLE, INT(last - 1), 0, SET(0, last)));
        cr_expect(gives_set(&bench, OP_ROW, SAMPLE_SET_TABLE, INT(last), 0, NO_POINTS));
        cr_expect(gives_set(&bench, OP_IMAGE, SAMPLE_SET_TABLE, left, 0, SET(0, 2, 6)));
        close_bench(&bench);
    }
}

Test(interpreter, shifts_across_words_and_off_both_ends) {
    FOR_EACH_WIDTH (words) {
        Bench bench = open_bench(words);
        const Point last = bench.last;
        const Operand set = SET(0, 5, last);
        cr_expect(gives_set(&bench, OP_SHIFT, set, INT(0), 0, set));
        cr_expect(gives_set(&bench, OP_SHIFT, set, INT(2), 0, SET(2, 7)));
        cr_expect(gives_set(&bench, OP_SHIFT, set, INT(-2), 0, SET(3, last - 2)));
        cr_expect(gives_set(&bench, OP_SHIFT, set, INT(last - 5), 0, SET(last - 5, last)));
        cr_expect(gives_set(&bench, OP_SHIFT, set, INT(-last), 0, SET(0)));
        cr_expect(gives_set(&bench, OP_SHIFT, set, INT(last + 1), 0, NO_POINTS));
        cr_expect(gives_set(&bench, OP_SHIFT, set, INT(INT64_MIN), 0, NO_POINTS));
        close_bench(&bench);
    }
}

Test(interpreter, asks_about_sets) {
    FOR_EACH_WIDTH (words) {
        Bench bench = open_bench(words);
        const Point last = bench.last;
        const Operand set = SET(1, 5, last);
        cr_expect_eq(integer_of(&bench, OP_COUNT, set, 0, 0), 3);
        cr_expect_eq(integer_of(&bench, OP_ANY, SET(last), 0, 0), 1);
        cr_expect_eq(integer_of(&bench, OP_ANY, NO_POINTS, 0, 0), 0);
        cr_expect_eq(integer_of(&bench, OP_SET_EQUAL, set, SET(1, 5, last), 0), 1);
        cr_expect_eq(integer_of(&bench, OP_SET_EQUAL, set, SET(1, 5), 0), 0);
        cr_expect_eq(integer_of(&bench, OP_HAS, set, INT(last), 0), 1);
        cr_expect_eq(integer_of(&bench, OP_HAS, set, INT(2), 0), 0);
        cr_expect_eq(integer_of(&bench, OP_HAS, set, INT(last + 2), 0), 0);
        cr_expect_eq(integer_of(&bench, OP_HAS, set, INT(-1), 0), 0);
        cr_expect_eq(integer_of(&bench, OP_FIRST, SET(last - 1, last), 0, 0), last - 1);
        cr_expect_eq(integer_of(&bench, OP_FIRST, NO_POINTS, 0, 0), NOWHERE);
        cr_expect_eq(integer_of(&bench, OP_NTH, set, INT(2), 0), last);
        cr_expect_eq(integer_of(&bench, OP_NTH, set, INT(3), 0), NOWHERE);
        cr_expect_eq(integer_of(&bench, OP_NTH, set, INT(-1), 0), NOWHERE);
        close_bench(&bench);
    }
}

Test(interpreter, stores_cut_integers_to_size_and_stay_in_their_field) {
    static const int64_t kept[] = {0x1234567880008080, -0x7fff7f80, -0x7f80, -0x80};
    for (uint32_t i = 0; i < 4; i++) {
        Bench bench = open_bench(1);
        const Operand field = SAMPLE_INT64 + i;
        ADD(OP_STORE, 0, {field, INT(SAMPLE_LENGTH), INT(-1)});
        ADD(OP_STORE, 0, {field, INT(-1), INT(-1)});
        run(&bench, 0);
        State *blank = state_new(bench.program, 1);
        cr_expect(state_equal(bench.program, bench.state, blank));
        free(blank);

        ADD(OP_STORE, 0, {field, 0, 1});
        run_with(&bench, 0, 2, kept[0]);
        cr_expect_eq(state_integer(bench.state, &bench.program->fields[field], 2), kept[i]);
        cr_expect_eq(integer_of(&bench, OP_LOAD, field, INT(2), 0), kept[i]);
        cr_expect_eq(integer_of(&bench, OP_LOAD, field, INT(1), 0), 0);
        cr_expect_eq(integer_of(&bench, OP_LOAD, field + 1, INT(-1), 0), 0);
        close_bench(&bench);
    }
}

Test(interpreter, stores_and_loads_sets) {
    FOR_EACH_WIDTH (words) {
        Bench bench = open_bench(words);
        const Operand set = SET(1, bench.last);
        ADD(OP_SET_STORE, 0, {SAMPLE_SETS, INT(0), SET(9)});
        ADD(OP_SET_STORE, 0, {SAMPLE_SETS, 0, set});
        ADD(OP_SET_STORE, 0, {SAMPLE_BLACK, INT(1), set});
        run_with(&bench, 0, 2, 0);
        cr_expect(set_has(state_set(bench.state, &bench.program->fields[SAMPLE_SETS], 2), bench.last, words));
        cr_expect(gives_set(&bench, OP_SET_LOAD, SAMPLE_SETS, INT(2), 0, set));
        cr_expect(gives_set(&bench, OP_SET_LOAD, SAMPLE_SETS, INT(0), 0, SET(9)));
        cr_expect(gives_set(&bench, OP_SET_LOAD, SAMPLE_BLACK, INT(1), 0, NO_POINTS));
        close_bench(&bench);
    }
}

Test(interpreter, branches) {
    Bench bench = open_bench(1);
    for (int64_t condition = -1; condition <= 0; condition++) {
        ADD(OP_IF, 0, {0});
        ADD(OP_COPY, 2, {INT(10)});
        ADD(OP_ELSE);
        ADD(OP_COPY, 2, {INT(20)});
        ADD(OP_END);
        cr_expect_eq(run_with(&bench, 2, condition, 0), condition ? 10 : 20);
    }
    close_bench(&bench);
}

Test(interpreter, for_reads_its_bounds_once) {
    static const int64_t cases[][3] = {{1, 4, 4}, {3, 3, 1}, {3, 2, 0}, {INT64_MAX - 1, INT64_MAX, 2}};
    Bench bench = open_bench(1);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        ADD(OP_COPY, 2, {INT(0)});
        ADD(OP_FOR, 0, {0, 1});
        ADD(OP_ADD, 2, {2, INT(1)});
        ADD(OP_COPY, 1, {INT(100)});
        ADD(OP_END);
        cr_expect_eq(run_with(&bench, 2, cases[i][0], cases[i][1]), cases[i][2]);
    }
    close_bench(&bench);
}

Test(interpreter, each_reads_its_set_once_and_rises) {
    FOR_EACH_WIDTH (words) {
        Bench bench = open_bench(words);
        ADD(OP_SET_COPY, 0, {SET(0, 5, bench.last)});
        ADD(OP_COPY, 2, {INT(1)});
        ADD(OP_EACH, 3, {0});
        ADD(OP_SET_COPY, 0, {NO_POINTS});
        ADD(OP_MULTIPLY, 2, {2, INT(1000)});
        ADD(OP_ADD, 2, {2, 3});
        ADD(OP_END);
        ADD(OP_EACH, 3, {0});
        ADD(OP_RETURN, 0, {INT(-1)});
        ADD(OP_END);
        cr_expect_eq(run(&bench, 2), 1000005000 + bench.last);
        close_bench(&bench);
    }
}

Test(interpreter, break_leaves_the_innermost_loop_only) {
    Bench bench = open_bench(1);
    ADD(OP_COPY, 2, {INT(0)});
    ADD(OP_FOR, 3, {INT(1), INT(4)});
    ADD(OP_FOR, 4, {INT(1), INT(9)});
    ADD(OP_BREAK_IF, 0, {INT(0)});
    ADD(OP_LESS, 5, {3, 4});
    ADD(OP_IF, 0, {5});
    ADD(OP_BREAK_IF, 0, {INT(1)});
    ADD(OP_END);
    ADD(OP_ADD, 2, {2, INT(1)});
    ADD(OP_BREAK_IF, 0, {INT(0)});
    ADD(OP_END);
    ADD(OP_END);
    cr_expect_eq(run(&bench, 2), 1 + 2 + 3 + 4);
    close_bench(&bench);
}

/* Adds the body of f(n), which gives n + f(n - 1), holding n in the state across the call. */
static void add_triangle(Bench bench) {
    const uint32_t self = bench.program->function_count - 1;
    bench.program->functions[self].is_recursive = true;
    ADD(OP_COPY, 2, {INT(0)});
    ADD(OP_IF, 0, {0});
    ADD(OP_TRIAL);
    ADD(OP_STORE, 0, {SAMPLE_INT32, INT(0), 0});
    ADD(OP_SUBTRACT, 2, {0, INT(1)});
    ADD(OP_CALL, 2, {self, 2, 1});
    ADD(OP_LOAD, 3, {SAMPLE_INT32, INT(0)});
    ADD(OP_ADD, 2, {2, 3});
    ADD(OP_END);
    ADD(OP_END);
}

Test(interpreter, recursion_has_its_own_trials_and_a_limit) {
    Bench bench = open_bench(2);
    add_triangle(bench);
    cr_expect_eq(run_with(&bench, 2, MAX_RECURSION - 1, 0), MAX_RECURSION * (MAX_RECURSION - 1) / 2);
    cr_expect_eq(bench.machine.fault, FAULT_NONE);
    cr_expect_eq(state_integer(bench.state, &bench.program->fields[SAMPLE_INT32], 0), 0);
    add_triangle(bench);
    run_with(&bench, 2, MAX_RECURSION, 0);
    cr_expect_eq(bench.machine.fault, FAULT_RECURSION);
    cr_expect_eq(bench.machine.recursion, 0);
    add_triangle(bench);
    cr_expect_eq(run_with(&bench, 2, 3, 0), 0, "after a fault it returns at once");
    close_bench(&bench);
}

Test(interpreter, a_plain_function_in_a_cycle_keeps_its_registers) {
    Bench bench = open_bench(1);
    bench.program->functions[1].is_recursive = true;
    ADD(OP_IF, 0, {0});
    ADD(OP_CALL, 0, {2, 0, 1});
    ADD(OP_END);
    ADD(OP_RETURN, 0, {0});
    sample_function(bench.program);
    ADD(OP_SUBTRACT, 2, {0, INT(1)});
    ADD(OP_CALL, 2, {1, 2, 1});
    ADD(OP_ADD, 2, {2, 0});
    cr_expect_eq(run_with(&bench, 2, 4, 0), 10);
    close_bench(&bench);
}

Test(interpreter, counts_moves_beyond_the_capacity) {
    FOR_EACH_WIDTH (words) {
        Bench bench = open_bench(words);
        Move moves[4] = {0};
        bench.machine = (Machine){.moves = moves, .move_capacity = 3};
        ADD(OP_EMIT, 0, {INT(7)});
        ADD(OP_EMIT_GROUP, 0, {SET(2, bench.last - 1, bench.last), INT(5), INT(10)});
        ADD(OP_EMIT, 0, {INT(8)});
        run(&bench, 0);
        const Move expected[] = {7, 25, 5 + 10 * (bench.last - 1), 0};
        cr_expect_eq(bench.machine.move_count, 5);
        cr_expect_arr_eq(moves, expected, sizeof moves);
        close_bench(&bench);
    }
}

Test(interpreter, keeps_the_first_fault_and_goes_on) {
    Bench bench = open_bench(1);
    cr_expect_eq(integer_of(&bench, OP_FAULTED, 0, 0, 0), 0);
    ADD(OP_FAULT, 0, {0, INT(41)});
    ADD(OP_FAULT, 0, {0, INT(42)});
    cr_expect_eq(integer_of(&bench, OP_FAULTED, 0, 0, 0), 1);
    cr_expect_eq(bench.machine.fault, FAULT_NOTE);
    cr_expect_eq(bench.machine.fault_value, 41);
    close_bench(&bench);
}

static int64_t count_seen(Machine *machine, const State *state) {
    return machine->history == state ? 2 : 0;
}

static void keep_state(Machine *machine, const State *state) {
    machine->history = (void *)state;
}

Test(interpreter, uses_the_generator_and_the_history) {
    Bench bench = open_bench(1);
    Random twin = bench.machine.random = random_from_seed(5);
    cr_expect_eq(integer_of(&bench, OP_RANDOM, INT(INT64_C(1) << 32 | 1000), 0, 0),
                 random_below(&twin, 1000));
    ADD(OP_REMEMBER);
    cr_expect_eq(integer_of(&bench, OP_SEEN, 0, 0, 0), 0);
    bench.machine = (Machine){.seen = count_seen, .remember = keep_state};
    ADD(OP_REMEMBER);
    cr_expect_eq(integer_of(&bench, OP_SEEN, 0, 0, 0), 2);
    close_bench(&bench);
}

Test(interpreter, cold_instructions_read_inputs_and_speak) {
    FOR_EACH_WIDTH (words) {
        Bench bench = open_bench(words);
        Word input[8] = {0};
        set_add(input, bench.last);
        bench.machine.inputs[INPUT_OBSTACLES] = input;
        cr_expect(gives_set(&bench, OP_INPUT, INT(INPUT_OBSTACLES), 0, 0, SET(bench.last)));
        cr_expect(gives_set(&bench, OP_INPUT, INT(INPUT_POINTS), 0, 0, NO_POINTS));
        cr_expect(gives_set(&bench, OP_INPUT, INT(INPUT_COUNT), 0, 0, NO_POINTS));
        Text said = {0};
        for (int is_heard = 0; is_heard <= 1; is_heard++) {
            bench.machine.said = is_heard ? &said : NULL;
            ADD(OP_SAY_POINT, 0, {INT(28)});
            ADD(OP_SAY_NUMBER, 0, {INT(-3)});
            ADD(OP_DEMAND, 0, {0, INT(0)});
            ADD(OP_SAY_TEXT, 0, {0});
            run(&bench, 0);
        }
        cr_expect_str_eq(text_string(&said), "e4-3a \"note\"");
        text_free(&said);
        close_bench(&bench);
    }
}
