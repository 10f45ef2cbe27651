/* The interpreter that inlines, prunes and fuses against the one that takes each instruction alone. */
#include <criterion/criterion.h>
#include <stdio.h>

#include "runtime/game/state.h"
#include "runtime/interpreter/interpreter.h"
#include "runtime/ir/verify.h"
#include "tests/unit/examples.h"
#include "tests/unit/sample_program.h"

TestSuite(fusion, .timeout = 300);

enum { MOVE_ROOM = 64, LINE_LENGTH = 8, PLAYOUT_LENGTH = 12 };

/* One interpreter, with a history that only digests the states that it is shown. */
typedef struct {
    const Program *program;
    Interpreter *interpreter;
    State *state;
    Machine machine;
    Move moves[MOVE_ROOM];
    uint64_t digest;
} Runner;

typedef struct {
    const char *name;
    Runner plain, fused;
} Pair;

static int64_t seen(Machine *machine, const State *state) {
    const Runner *runner = machine->history;
    return state_hash(runner->program, state) % 16 == 0;
}

static void remember(Machine *machine, const State *state) {
    Runner *runner = machine->history;
    runner->digest = runner->digest * 31 + state_hash(runner->program, state);
}

static void open_runner(Runner *runner, const Program *program, Interpreter *interpreter) {
    *runner = (Runner){.program = program, .interpreter = interpreter, .state = state_new(program, 1)};
    runner->machine = (Machine){.random = random_from_seed(1),
                                .moves = runner->moves,
                                .move_capacity = MOVE_ROOM,
                                .pool = calloc(program->board.words, WORD_BITS * sizeof(Point)),
                                .pool_size = program->board.words * WORD_BITS,
                                .seen = seen,
                                .remember = remember,
                                .history = runner};
}

static void close_runner(Runner *runner) {
    free(runner->machine.pool);
    free(runner->state);
    interpreter_free(runner->interpreter);
}

static void open_pair(Pair *pair, const Program *program, const char *name) {
    pair->name = name;
    open_runner(&pair->plain, program, interpreter_new_plain(program));
    open_runner(&pair->fused, program, interpreter_new(program));
}

static void close_pair(Pair *pair) {
    close_runner(&pair->plain);
    close_runner(&pair->fused);
}

static int64_t run(Runner *runner, Entry entry, int64_t a, int64_t b) {
    runner->machine.fault = FAULT_NONE;
    if (entry == ENTRY_MOVES)
        runner->machine.move_count = 0;
    return interpreter_run(runner->interpreter, entry, &runner->machine, runner->state, a, b);
}

static const char *difference(const Runner *plain, const Runner *fused) {
    if (memcmp(plain->state, fused->state, plain->program->state_size) != 0)
        return "the state";
    if (plain->machine.fault != fused->machine.fault ||
        plain->machine.fault_value != fused->machine.fault_value || fused->machine.recursion)
        return "the fault";
    if (plain->machine.move_count != fused->machine.move_count ||
        memcmp(plain->moves, fused->moves, sizeof plain->moves) != 0)
        return "the list";
    if (plain->machine.random != fused->machine.random)
        return "the generator";
    return plain->digest != fused->digest ? "the history" : NULL;
}

static int64_t run_both(Pair *pair, Entry entry, int64_t a, int64_t b) {
    const int64_t result = run(&pair->plain, entry, a, b);
    const char *differing =
        run(&pair->fused, entry, a, b) != result ? "the result" : difference(&pair->plain, &pair->fused);
    if (differing)
        cr_assert_fail("%s, entry %d: %s differs", pair->name, entry, differing);
    return result;
}

static void compare_random_program(uint32_t words, uint64_t seed) {
    Program *program = sample_random_program(words, seed);
    /* As this entry, a function's changes to the state are kept and so compared. */
    program->entries[ENTRY_SETTLE] = program->entries[seed % HOT_ENTRY_COUNT];
    Error error = {0};
    cr_assert(program_verify(program, &error), "%s", error.message);
    char name[32];
    snprintf(name, sizeof name, "seed %d", (int)seed);
    Pair pair;
    open_pair(&pair, program, name);
    Random random = random_from_seed(seed);
    for (int trial = 0; trial < 4 * ENTRY_TOTAL; trial++) {
        State *state = sample_random_state(program, &random);
        state_copy(program, pair.plain.state, state);
        state_copy(program, pair.fused.state, state);
        free(state);
        run_both(&pair, trial % ENTRY_TOTAL, (int64_t)random_below(&random, words * WORD_BITS) - 2, trial);
    }
    close_pair(&pair);
    program_free(program);
}

/* ABG_TEST_PROGRAMS sets how many are tried at each width. */
Test(fusion, random_programs_run_as_they_do_plainly) {
    static const uint32_t widths[] = {1, 2, 3, 4, 6, 8, 1, 9};
    const size_t width_count = sizeof widths / sizeof *widths;
    const char *wanted = getenv("ABG_TEST_PROGRAMS");
    const uint64_t count = (wanted ? strtoull(wanted, NULL, 10) : 100) * width_count;
    for (uint64_t seed = 0; seed < count; seed++)
        compare_random_program(widths[seed % width_count], seed);
}

static void compare_example(const char *name) {
    Program *program = compiled_game(&(CompileRequest){.path = name});
    Pair pair;
    open_pair(&pair, program, name);
    run_both(&pair, ENTRY_START, 0, 0);
    for (int ply = 0; ply < LINE_LENGTH; ply++) {
        run_both(&pair, ENTRY_COUNT, 0, 0);
        run_both(&pair, ENTRY_OUTCOME, 1, 0);
        run_both(&pair, ENTRY_MOVES, 0, 0);
        const Move move = run_both(&pair, ENTRY_RANDOM_MOVE, 0, 0);
        if (move == NO_MOVE)
            break;
        run_both(&pair, ENTRY_PERFT, 1, 0);
        run_both(&pair, ENTRY_WHY, move, 0);
        if (program->repetition == REPETITION_FREE)
            run_both(&pair, ENTRY_PLAYOUTS, 2, 4 * PLAYOUT_LENGTH);
        run_both(&pair, ply % 2 ? ENTRY_APPLY : ENTRY_PLAY, move, 0);
        run_both(&pair, ENTRY_PLAYOUT, ply * PLAYOUT_LENGTH / LINE_LENGTH, 0);
    }
    close_pair(&pair);
    program_free(program);
}

Test(fusion, examples_run_as_they_do_plainly) {
    for_each_example(compare_example);
}
