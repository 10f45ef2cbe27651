/* Native code against the interpreter, which is the reference, on programs made for the purpose. */
#include <criterion/criterion.h>
#include <criterion/parameterized.h>

#include "runtime/engine/loader.h"
#include "runtime/engine/mapping.h"
#include "runtime/engine/processor.h"
#include "runtime/game/history.h"
#include "runtime/game/state.h"
#include "runtime/interpreter/interpreter.h"
#include "runtime/ir/verify.h"
#include "tests/unit/sample_program.h"

TestSuite(native, .timeout = 300);

enum { MOVE_ROOM = 5, SPARE_REGISTER = 5, TRIALS_A_CASE = 150 };

#define ADD(...) SAMPLE_ADD(program, __VA_ARGS__)
#define INT(value) sample_integer(program, value)
#define LENGTH_OF(array) (sizeof(array) / sizeof *(array))

typedef struct {
    uint32_t words;
    Level level; /* lowered to the host's */
} Shape;

typedef struct {
    Program *program;
    Interpreter *interpreter;
    const NativePlugin *plugin;
    MappedCode mapping;
    const NativeCode *code;
    void *scratch;
    Random random;
} Pair;

/* A machine with a history that only digests the states that it is shown. */
typedef struct {
    Machine machine;
    const Program *program;
    Move moves[MOVE_ROOM + 1];
    uint64_t digest;
    int64_t result;
} Run;

static int64_t seen(Machine *machine, const State *state) {
    const Run *run = machine->history;
    return (int64_t)(state_hash(run->program, state) % 3);
}

static void remember(Machine *machine, const State *state) {
    Run *run = machine->history;
    run->digest = run->digest * 31 + state_hash(run->program, state);
}

static const NativePlugin *plugin_or_skip(void) {
    Error error = {0};
    const NativePlugin *plugin = loader_plugin(&error);
    if (!plugin && strstr(error.message, "there is no"))
        cr_skip_test("built without LLVM");
    cr_assert(plugin, "%s", error.message);
    return plugin;
}

/* Portable code goes through LLVM's linker, as all code does on other architectures. */
static Pair open_pair(const NativePlugin *plugin, Program *program, Level level) {
    Error error = {0};
    cr_assert(program_verify(program, &error), "%s", error.message);
    ObjectRequest request = {program, processor_of_host(), ALL_HOT_ENTRIES, true, NULL};
    if (level < request.processor.level)
        request.processor = (Processor){level, false};
    Text object = {0};
    cr_assert(plugin->write_object(&request, &object, &error), "%s", error.message);
    Pair pair = {program, interpreter_new(program), plugin, .random = 1};
    if (request.processor.level != LEVEL_PORTABLE)
        pair.mapping = mapping_open(&object);
    pair.code = request.processor.level != LEVEL_PORTABLE ? pair.mapping.code : plugin->link(&object, &error);
    text_free(&object);
    cr_assert(pair.code, "%s", error.message);
    pair.scratch = malloc(pair.code->scratch_size + 1);
    return pair;
}

static void close_pair(Pair *pair) {
    free(pair->scratch);
    if (!pair->mapping.code)
        pair->plugin->unlink(pair->code);
    mapping_close(&pair->mapping);
    interpreter_free(pair->interpreter);
    program_free(pair->program);
}

static void prepare(Run *run, const Pair *pair) {
    *run = (Run){.program = pair->program};
    run->machine =
        (Machine){.random = pair->random, .moves = run->moves, .move_capacity = MOVE_ROOM, .history = run};
    if (pair->random >> 62) {
        run->machine.seen = seen;
        run->machine.remember = remember;
    }
}

/* Runs an entry on both engines and returns what they disagree about, or NULL. It releases `state`. */
static const char *disagreement(Pair *pair, Entry entry, State *state, int64_t a, int64_t b, Run *native) {
    const Program *program = pair->program;
    State *copy = state_new(program, 1);
    state_copy(program, copy, state);
    Run reference;
    prepare(&reference, pair);
    prepare(native, pair);
    reference.result = interpreter_run(pair->interpreter, entry, &reference.machine, copy, a, b);
    native->result = pair->code->entries[entry](&native->machine, state, pair->scratch, a, b);
    const bool may_change = entry == ENTRY_APPLY || entry == ENTRY_PLAY || entry == ENTRY_PLAYOUT;
    const bool states_differ = may_change && memcmp(state, copy, program->state_size) != 0;
    free(copy);
    free(state);
    const Machine *expected = &reference.machine;
    const Machine *found = &native->machine;
    if (native->result != reference.result)
        return "the result";
    if (states_differ)
        return "the state";
    if (found->fault != expected->fault || found->fault_value != expected->fault_value || found->recursion)
        return "the fault";
    if (found->move_count != expected->move_count ||
        memcmp(native->moves, reference.moves, sizeof native->moves) != 0)
        return "the moves";
    if (found->random != expected->random)
        return "the generator";
    return native->digest != reference.digest ? "the history" : NULL;
}

/* Integers 2 to 4 and sets 0 to 2 come from the state, so that nothing is folded away. */
static void begin_cases(Program *program) {
    program->entries[ENTRY_APPLY] = sample_function(program);
    for (Operand i = 0; i < OPERAND_COUNT; i++) {
        ADD(OP_LOAD, 2 + i, {SAMPLE_INT64, INT(i)});
        ADD(OP_SET_LOAD, i, {SAMPLE_SETS, INT(i)});
    }
}

typedef struct {
    Opcode opcodes[256];
    int64_t count;
} Cases;

static void add_case(Program *program, Cases *cases, Instruction instruction) {
    cr_assert_lt(cases->count, (int64_t)LENGTH_OF(cases->opcodes));
    ADD(OP_EQUAL, SPARE_REGISTER, {0, INT(cases->count)});
    cases->opcodes[cases->count++] = instruction.opcode;
    ADD(OP_IF, 0, {SPARE_REGISTER});
    sample_add(program, instruction);
    if (instruction.opcode == OP_EACH) {
        ADD(OP_MULTIPLY, 1, {1, INT(31)});
        ADD(OP_ADD, 1, {1, instruction.result});
        ADD(OP_SHIFT, 0, {0, INT(1)});
        ADD(OP_END);
    }
    const OperandType type = opcode_info(instruction.opcode)->result;
    if (type == OPERAND_SET)
        ADD(OP_SET_STORE, 0, {SAMPLE_WHITE, INT(0), instruction.result});
    ADD(OP_RETURN, 0, {type == OPERAND_INT && instruction.opcode != OP_EACH ? instruction.result : 1});
    ADD(OP_END);
}

/* Returns how many values there are to try for an operand that the code fixes, and gives one. */
static uint32_t choose_operand(Program *program, OperandType type, int place, uint32_t choice,
                               Operand *operand) {
    const int64_t width = program->board.slots;
    const int64_t distances[] = {0, 1, 9, 63, 64, 65, 128, 577, width - 64, width - 1, width, INT64_MAX};
    switch (type) {
    case OPERAND_INT: *operand = 2 + place; return 1;
    case OPERAND_SET: *operand = place; return 1;
    case OPERAND_SET_TABLE: *operand = SAMPLE_SET_TABLE; return 1;
    case OPERAND_INT_FIELD: *operand = SAMPLE_INT64 + choice; return SAMPLE_MOVER - SAMPLE_INT64;
    case OPERAND_SET_FIELD: *operand = SAMPLE_BLACK + choice; return 2;
    case OPERAND_FIXED:
        *operand = INT(choice % 2 ? -distances[choice / 2] : distances[choice / 2]);
        return 2 * LENGTH_OF(distances);
    default: *operand = 0; return 1;
    }
}

static void add_cases(Program *program, Cases *cases, Opcode opcode) {
    const OpcodeInfo *info = opcode_info(opcode);
    for (uint32_t choice = 0, choices = 1; choice < choices; choice++) {
        Instruction instruction = {opcode, .result = info->result == OPERAND_NONE ? 0 : SPARE_REGISTER};
        choices = 1;
        for (int place = 0; place < OPERAND_COUNT; place++)
            choices *=
                choose_operand(program, info->operands[place], place, choice, &instruction.operands[place]);
        add_case(program, cases, instruction);
        if (info->result == OPERAND_SET && info->operands[0] == OPERAND_SET) {
            instruction.result = instruction.operands[0];
            add_case(program, cases, instruction);
        }
    }
}

static int64_t awkward_integer(Pair *pair) {
    const int64_t width = pair->program->board.slots;
    const int64_t edges[] = {INT64_MIN, INT64_MAX, UINT32_MAX, INT64_C(1) << 32, -64,
                             63,        64,        width - 2,  width - 1,        width};
    switch (random_below(&pair->random, 5)) {
    case 0: return edges[random_below(&pair->random, LENGTH_OF(edges))];
    case 1: return (int64_t)random_below(&pair->random, (uint32_t)width);
    case 2: return (int64_t)pair->random >> random_below(&pair->random, WORD_BITS);
    default: return (int64_t)random_below(&pair->random, 7) - 2;
    }
}

static State *awkward_state(Pair *pair) {
    const Program *program = pair->program;
    const Field *sets = &program->fields[SAMPLE_SETS];
    const uint32_t words = program->board.words;
    State *state = sample_random_state(program, &pair->random);
    for (uint32_t i = 0; i < SAMPLE_LENGTH; i++) {
        state_put_integer(state, &program->fields[SAMPLE_INT64], i, awkward_integer(pair));
        Word *set = state_writable_set(state, sets, i);
        switch (random_below(&pair->random, 8)) {
        case 0: set_clear(set, words); break;
        case 1: set_copy(set, program->board.points, words); break;
        case 2: set_copy(set, state_set(state, sets, 0), words); break;
        default: break;
        }
    }
    return state;
}

/* 16 words are the most that stay in registers. */
ParameterizedTestParameters(native, each_opcode_means_what_it_does_on_the_interpreter) {
    static Shape shapes[] = {{1, LEVEL_X86_64_V4},  {2, LEVEL_X86_64_V4}, {6, LEVEL_X86_64_V4},
                             {16, LEVEL_X86_64_V4}, {17, LEVEL_PORTABLE}, {40, LEVEL_X86_64_V4},
                             {1, LEVEL_PORTABLE},   {3, LEVEL_PORTABLE},  {3, LEVEL_X86_64_V4},
                             {4, LEVEL_X86_64_V4},  {9, LEVEL_X86_64_V2}};
    return cr_make_param_array(Shape, shapes, LENGTH_OF(shapes));
}

ParameterizedTest(Shape *shape, native, each_opcode_means_what_it_does_on_the_interpreter) {
    const NativePlugin *plugin = plugin_or_skip();
    Program *program = sample_program(shape->words);
    Cases cases = {0};
    begin_cases(program);
    for (Opcode opcode = 0; opcode < OPCODE_COUNT; opcode++) {
        const OpcodeEffect effect = opcode_info(opcode)->effect;
        if (opcode == OP_EACH || (effect != EFFECT_BLOCK && effect != EFFECT_FLOW && effect != EFFECT_COLD))
            add_cases(program, &cases, opcode);
    }
    ADD(OP_RETURN, 0, {0});
    Pair pair = open_pair(plugin, program, shape->level);
    for (int64_t trial = 0; trial < cases.count * TRIALS_A_CASE; trial++) {
        const int64_t number = trial % cases.count;
        Run run;
        const char *difference = disagreement(&pair, ENTRY_APPLY, awkward_state(&pair), number, 0, &run);
        if (difference)
            cr_assert_fail("%s differs for %s (case %d) at %u words", difference,
                           opcode_info(cases.opcodes[number])->text, (int)number, shape->words);
    }
    close_pair(&pair);
}

/* ABG_TEST_PROGRAMS sets how many are tried at each width. */
Test(native, random_programs_run_as_they_do_on_the_interpreter) {
    static const uint32_t widths[] = {1, 2, 6, 40};
    const NativePlugin *plugin = plugin_or_skip();
    const char *wanted = getenv("ABG_TEST_PROGRAMS");
    const uint64_t count = (wanted ? strtoull(wanted, NULL, 10) : 2) * LENGTH_OF(widths);
    for (uint64_t seed = 0; seed < count; seed++) {
        Pair pair =
            open_pair(plugin, sample_random_program(widths[seed % LENGTH_OF(widths)], seed), LEVEL_X86_64_V4);
        for (int trial = 0; trial < 50 * HOT_ENTRY_COUNT; trial++) {
            State *state = sample_random_state(pair.program, &pair.random);
            const int64_t a = awkward_integer(&pair);
            Run run;
            const char *difference = disagreement(&pair, trial % HOT_ENTRY_COUNT, state, a, trial, &run);
            if (difference)
                cr_assert_fail("%s differs for seed %d, trial %d", difference, (int)seed, trial);
        }
        close_pair(&pair);
    }
}

static Run apply_on_both(Pair *pair, int64_t a, int64_t b) {
    Run run;
    const char *difference =
        disagreement(pair, ENTRY_APPLY, sample_random_state(pair->program, &pair->random), a, b, &run);
    cr_assert_null(difference, "%s differs", difference);
    return run;
}

Test(native, a_loop_may_end_at_the_greatest_integer) {
    const NativePlugin *plugin = plugin_or_skip();
    Program *program = sample_program(1);
    program->entries[ENTRY_APPLY] = sample_function(program);
    ADD(OP_COPY, 2, {INT(0)});
    ADD(OP_FOR, 3, {0, 1});
    ADD(OP_ADD, 2, {2, INT(1)});
    ADD(OP_END);
    ADD(OP_RETURN, 0, {2});
    Pair pair = open_pair(plugin, program, LEVEL_X86_64_V4);
    cr_assert_eq(apply_on_both(&pair, INT64_MAX - 2, INT64_MAX).result, 3);
    cr_assert_eq(apply_on_both(&pair, INT64_MAX, INT64_MIN).result, 0);
    close_pair(&pair);
}

/* Each open call keeps a set and a trial's copy of a field, which must not overlap another's. */
Test(native, recursion_stops_just_beyond_its_limit) {
    const NativePlugin *plugin = plugin_or_skip();
    Program *program = sample_program(80);
    const uint32_t self = program->entries[ENTRY_APPLY] = sample_function(program);
    program->functions[self].is_recursive = true;
    ADD(OP_SINGLE, 0, {0});
    ADD(OP_SUBTRACT, 2, {0, INT(1)});
    ADD(OP_IF, 0, {2});
    ADD(OP_TRIAL);
    ADD(OP_SET_STORE, 0, {SAMPLE_WHITE, INT(0), 0});
    ADD(OP_CALL, 2, {self, 2, 1});
    ADD(OP_END);
    ADD(OP_END);
    ADD(OP_FIRST, 3, {0});
    ADD(OP_ADD, 2, {2, 3});
    ADD(OP_RETURN, 0, {2});
    Pair pair = open_pair(plugin, program, LEVEL_X86_64_V4);
    const Run deepest = apply_on_both(&pair, MAX_RECURSION, 0);
    cr_assert_eq(deepest.machine.fault, FAULT_NONE);
    cr_assert_eq(deepest.result, MAX_RECURSION * (MAX_RECURSION + 1) / 2);
    cr_assert_eq(apply_on_both(&pair, MAX_RECURSION + 1, 0).machine.fault, FAULT_RECURSION);
    close_pair(&pair);
}

static Operand column(Program *program, Point x) {
    return SAMPLE_SET(program, x, x + 8, x + 16, x + 24, x + 32, x + 40, x + 48, x + 56);
}

/* Leaves in set 2 a random computation on sets 0 and 1. Every direction of one seed has the same form. */
static void add_direction(Program *program, Random form, Random *own) {
    static const Opcode opcodes[] = {OP_UNION, OP_INTERSECT, OP_DIFFERENCE, OP_SET_SELECT};
    ADD(OP_SET_COPY, 2, {0});
    for (int round = 0; round < 4; round++) {
        ADD(OP_SHIFT, 3, {2, INT((int64_t)random_below(own, 19) - 9)});
        if (random_below(own, 2))
            ADD(OP_DIFFERENCE, 3, {3, column(program, (Point)random_below(own, 8))});
        const Opcode opcode = opcodes[random_below(&form, LENGTH_OF(opcodes))];
        const Operand other = random_below(&form, 3);
        ADD(OP_ANY, 2, {3});
        if (opcode == OP_SET_SELECT)
            ADD(opcode, 2, {2, 3, other});
        else
            ADD(opcode, 2, {3, other});
    }
    ADD(OP_INTERSECT, 2, {2, 1});
}

static size_t object_size(const NativePlugin *plugin, const Program *program, bool packs_lanes) {
    Error error = {0};
    Text object = {0};
    const ObjectRequest request = {program, processor_of_host(), 1 << ENTRY_APPLY, packs_lanes, NULL};
    cr_assert(plugin->write_object(&request, &object, &error), "%s", error.message);
    const size_t size = object.length;
    text_free(&object);
    return size;
}

Test(native, directions_mean_the_same_when_they_share_a_vector) {
    enum { CASES = 24, WHOLE = 4 };
    const NativePlugin *plugin = plugin_or_skip();
    Program *program = sample_program(1);
    begin_cases(program);
    Random own = random_from_seed(0);
    for (int number = 0; number < CASES; number++) {
        ADD(OP_EQUAL, SPARE_REGISTER, {0, INT(number)});
        ADD(OP_IF, 0, {SPARE_REGISTER});
        ADD(OP_SHIFT, WHOLE, {1, INT(60)});
        for (int direction = 0; direction < 3 + number % 7; direction++) {
            add_direction(program, random_from_seed(number), &own);
            ADD(OP_UNION, WHOLE, {WHOLE, 2});
        }
        ADD(OP_SET_STORE, 0, {SAMPLE_WHITE, INT(0), WHOLE});
        ADD(OP_END);
    }
    ADD(OP_RETURN, 0, {0});
    Pair pair = open_pair(plugin, program, LEVEL_X86_64_V4);
    for (int trial = 0; trial < CASES * TRIALS_A_CASE; trial++) {
        Run run;
        const char *difference =
            disagreement(&pair, ENTRY_APPLY, awkward_state(&pair), trial % CASES, 0, &run);
        if (difference)
            cr_assert_fail("%s differs for case %d", difference, trial % CASES);
    }
    if (processor_of_host().level >= LEVEL_X86_64_V3)
        cr_expect_neq(object_size(plugin, program, true), object_size(plugin, program, false));
    close_pair(&pair);
}

/* Each state comes four times, and what is not compared differs each time. */
static void check_history(uint32_t words) {
    enum { STATES = 50, ROUNDS = 4 };
    const NativePlugin *plugin = plugin_or_skip();
    Program *program = sample_program(words);
    for (uint32_t i = 0; i < program->field_count; i++)
        program->fields[i].is_compared = i != SAMPLE_INT64;
    program->entries[ENTRY_APPLY] = sample_function(program);
    ADD(OP_STORE, 0, {SAMPLE_INT64, INT(0), 0});
    ADD(OP_SET_LOAD, 0, {SAMPLE_BLACK, INT(0)});
    ADD(OP_SET_STORE, 0, {SAMPLE_WHITE, INT(0), 0});
    ADD(OP_REMEMBER);
    ADD(OP_SEEN, 2);
    ADD(OP_RETURN, 0, {2});
    Pair pair = open_pair(plugin, program, LEVEL_X86_64_V4);
    History *history = history_new(program);
    Machine machine = {0};
    history_attach(history, &machine);
    for (int turn = 0; turn < STATES * ROUNDS; turn++) {
        Random random = random_from_seed(turn % STATES);
        State *state = sample_random_state(program, &random);
        const int64_t expected = turn / STATES + 1;
        cr_assert_eq(pair.code->entries[ENTRY_APPLY](&machine, state, pair.scratch, turn, 0), expected);
        cr_assert_eq(history_count(history, state), expected);
        history_cut(history, turn);
        cr_assert_eq(history_count(history, state), expected - 1);
        cr_assert(history_push(history, state));
        free(state);
    }
    history_free(history);
    close_pair(&pair);
}

Test(native, code_shares_a_history_with_the_runtime) {
    check_history(1);
    check_history(3);
    check_history(20);
}

/* Each loop keeps its set on the stack. The longer the chain of calls, the less each frame may take. */
Test(native, code_that_might_overrun_the_stack_is_refused) {
    const NativePlugin *plugin = plugin_or_skip();
    Program *program = sample_program(16);
    sample_function(program);
    ADD(OP_SET_LOAD, 0, {SAMPLE_WHITE, INT(0)});
    for (int i = 0; i < 64; i++)
        ADD(OP_EMIT_GROUP, 0, {0, 0, 1});
    ADD(OP_RETURN);
    while (program->function_count < MAX_CALL_DEPTH) {
        const uint32_t function = sample_function(program);
        ADD(OP_CALL, 2, {function - 1, 0, 1});
        ADD(OP_RETURN, 0, {2});
    }
    program->entries[ENTRY_MOVES] = program->function_count - 1;
    Error error = {0};
    cr_assert(program_verify(program, &error), "%s", error.message);
    const ObjectRequest request = {program, processor_of_host(), 1 << ENTRY_MOVES, false, NULL};
    Text object = {0};
    cr_expect_not(plugin->write_object(&request, &object, &error));
    cr_expect(strstr(error.message, "stack"), "%s", error.message);
    text_free(&object);
    program_free(program);
}
