#include <criterion/criterion.h>

#include "runtime/ir/verify.h"
#include "tests/unit/sample_program.h"

TestSuite(verify, .timeout = 60);

/* Releases the program. `words` are part of the expected refusal, or NULL if it is valid. */
static void expect_verdict(Program *program, const char *words, int line) {
    Error error = {0};
    const bool is_valid = program_verify(program, &error);
    cr_expect(words ? !is_valid && strstr(error.message, words) : is_valid, "line %d: `%s`", line,
              error.message);
    program_free(program);
}

#define AFTER(change, words)                                                                                 \
    do {                                                                                                     \
        Program *program = sample_program(2);                                                                \
        change;                                                                                              \
        expect_verdict(program, words, __LINE__);                                                            \
    } while (0)

/* Adds a function of these instructions, up to one whose opcode is OPCODE_COUNT, and a return. */
static Function *add_function(Program *program, const Instruction *code) {
    const uint32_t index = sample_function(program);
    for (; code->opcode != OPCODE_COUNT; code++)
        sample_add(program, *code);
    SAMPLE_ADD(program, OP_RETURN);
    return &program->functions[index];
}

#define FUNCTION(...) add_function(program, (const Instruction[]){__VA_ARGS__, {.opcode = OPCODE_COUNT}})
#define CODE(words, ...) AFTER(FUNCTION(__VA_ARGS__), words)
#define DO(name, ...)                                                                                        \
    { .opcode = OP_##name, __VA_ARGS__ }
#define WRITE DO(COPY, 5, {0})
#define READ DO(COPY, 6, {5})
#define LOOP DO(FOR, 2, {0, 1})
#define PARAMETER(index) ((RuleParameter *)&program->rules[0].parameters[index])

Test(verify, accepts_the_sample_and_random_programs) {
    AFTER((void)0, NULL);
    for (uint32_t seed = 0; seed < 100; seed++)
        expect_verdict(sample_random_program(1 + seed % 3, seed), NULL, __LINE__);
}

Test(verify, refuses_a_wrong_board) {
    static const Word corner[] = {1, 0};
    static const Word all_but_corner[] = {~(Word)1, ~(Word)0};
    AFTER(program->board.shape = (BoardShape)3, "shape or naming");
    AFTER(program->board.words = 0, "do not suit sets");
    AFTER(program->board.slots = 129, "do not suit sets");
    AFTER(program->board.slots = 127, "beyond the slots");
    AFTER(program->board.obstacles = NULL, "missing");
    AFTER((program->board.obstacles = corner, program->board.points = all_but_corner), "obstacle");
    AFTER(program->board.dimensions = 5, "1 to 4 dimensions");
    AFTER(program->board.stride[0] = 0, "extent or stride");
    AFTER(program->board.stride[1] = 7, "extent or stride");
    AFTER(program->board.extent[1] = 17, "does not fit");
    AFTER(program->board.extent[0] = 7, "outside the lattice");
    AFTER(program->board.letters = "a", "too few");
    AFTER(program->board.letters = "a1", "not a letter");
    AFTER((program->board.dimensions = 1, program->board.extent[0] = 128), "two dimensions");
    AFTER(program->board.naming = NAMING_LISTED, "no name");
    AFTER(program->board.shape = BOARD_GRAPH, "only a lattice");
    AFTER((program->board.shape = BOARD_GRAPH, program->board.dimensions = 0), "must list");
    AFTER((program->board.shape = BOARD_NONE, program->board.dimensions = 0), "has slots");
}

Test(verify, refuses_a_wrong_state) {
    AFTER(program->state_size += 4, "a state cannot have");
    AFTER(program->state_size = MAX_STATE_SIZE, NULL);
    AFTER(program->state_size = MAX_STATE_SIZE + 8, "a state cannot have");
    AFTER(program->identity_size += 8, "a state cannot have");
    AFTER(program->fields[SAMPLE_MOVER].offset = program->state_size, "beyond the state");
    AFTER(program->fields[SAMPLE_MOVER].offset--, "overlap");
    AFTER(program->fields[SAMPLE_INT32].offset++, "not aligned");
    AFTER(program->fields[SAMPLE_INT32].size = 3, "cannot have 3 bytes");
    AFTER(program->fields[SAMPLE_SETS].size = 8, "cannot have 8 bytes");
    AFTER(program->fields[SAMPLE_INT8].domain.high = 128, "does not fit");
    AFTER(program->fields[SAMPLE_INT8].length = 2, "what its indexes give");
    AFTER(program->fields[SAMPLE_INT8].rank = 4, "too many indexes");
    AFTER(program->fields[SAMPLE_INT8].indexes[0].low = INT64_MIN, "too large");
    AFTER(program->fields[SAMPLE_INT8].indexes[0].type = DOMAIN_POINT, "leaves out a point");
    AFTER(program->fields[SAMPLE_INT8].indexes[0] = (Domain){.type = DOMAIN_SIDE}, "or a side");
    AFTER(program->fields[SAMPLE_INT8].role = FIELD_PIECES, "its role");
    AFTER(program->fields[SAMPLE_SETS].role = FIELD_UNITS, "its role");
    AFTER(program->fields[SAMPLE_MOOD].domain.labels = NULL, "its type");
    AFTER(program->fields[SAMPLE_MOOD].domain.low = 1, "its type");
    AFTER(program->fields[SAMPLE_MOOD].domain.type = DOMAIN_KIND, "its type");
    AFTER(program->fields[SAMPLE_MOVER].domain.high = 2, "its type");
    AFTER(program->fields[SAMPLE_MOOD].name = NULL, "no name");
    AFTER(program->mover_field = NO_INDEX, "mover's field");
    AFTER(program->pending_field = SAMPLE_SETS, "pending");
    AFTER(program->quiet_field = SAMPLE_FIELD_COUNT, "quiet");
}

Test(verify, refuses_wrong_kinds_rules_and_words) {
    AFTER(program->kinds[0].fields[1] = SAMPLE_SETS, "does not hold pieces");
    AFTER(program->kinds[0].is_neutral = true, "neutral");
    AFTER(program->kinds[0].letter = NULL, "no letter");
    AFTER(program->rules[0].kind = 1, "kind does not exist");
    AFTER(program->rules[0].parameter_count = 1, "two points");
    AFTER(program->rule_count = (1 << RULE_BITS) + 1, "more than 1024 rules");
    AFTER(PARAMETER(1)->shift = 41, NULL);
    AFTER(PARAMETER(1)->shift = 42, "outside a move");
    AFTER(PARAMETER(0)->shift--, "overlap");
    AFTER(PARAMETER(0)->bits = 6, "does not fit");
    AFTER(PARAMETER(0)->domain.high++, "its type");
    AFTER(program->notes[0].source = NULL, "note 0");
    AFTER(program->settings[0].value = NULL, "setting 0");
    AFTER(program->sides[1] = NULL, "side's name");
    AFTER(program->turn_order = (TurnOrder)3, "turn order");
    AFTER(program->tables[0].entries = NULL, "table 0");
    AFTER(program->entries[ENTRY_PROBE] = 1, "has no function");
}

Test(verify, refuses_wrong_operands) {
    AFTER(program->functions[0].code[0].opcode = OPCODE_COUNT, "opcode is unknown");
    AFTER(program->functions[0].int_registers = 1, "cannot have 1 integer");
    CODE("operand a", DO(COPY, 2, {SAMPLE_REGISTERS}));
    CODE("operand a", DO(COPY, 2, {CONSTANT_BIT | 1}));
    CODE("operand a", DO(ANY, 2, {CONSTANT_BIT}));
    CODE("operand b", DO(COPY, 2, {0, 1}));
    CODE("operand b", DO(SINGLE, 0, {0}), DO(SHIFT, 0, {0, 0}));
    CODE("operand a", DO(LOOKUP, 2, {SAMPLE_SET_TABLE}));
    CODE("operand a", DO(ROW, 2, {2}));
    CODE("operand a", DO(LOAD, 2, {SAMPLE_SETS}));
    CODE("operand a", DO(SET_LOAD, 2, {SAMPLE_FIELD_COUNT}));
    CODE("operand a", DO(CALL, 2, {2}));
    CODE("operand a", DO(FAULT, 0, {1}));
    CODE("result", DO(COPY, CONSTANT_BIT));
    CODE("result", DO(SINGLE, SAMPLE_REGISTERS));
    CODE("result", DO(EMIT, 1));
    CODE("its own operand", DO(SINGLE, 0, {0}), DO(IMAGE, 0, {SAMPLE_SET_TABLE, 0}));
}

static void nest(Program *program, Opcode opcode, int depth) {
    sample_function(program);
    for (int i = 0; i < 2 * depth; i++)
        SAMPLE_ADD(program, i < depth ? opcode : OP_END);
    SAMPLE_ADD(program, OP_RETURN);
}

Test(verify, refuses_wrong_blocks) {
    CODE("no block is open", DO(END));
    CODE("left open", DO(IF));
    CODE("not directly in", DO(ELSE));
    CODE("not directly in", DO(IF), LOOP, DO(ELSE), DO(END), DO(END));
    CODE("not directly in", DO(IF), DO(ELSE), DO(ELSE), DO(END));
    CODE("not in a loop", DO(IF), DO(BREAK_IF), DO(END));
    CODE("leaves a trial", LOOP, DO(TRIAL), DO(BREAK_IF), DO(END), DO(END));
    CODE("leaves a trial", DO(TRIAL), LOOP, DO(RETURN), DO(END), DO(END));
    CODE(NULL, DO(TRIAL), LOOP, DO(BREAK_IF), DO(END), DO(END));
    CODE("within its loop", LOOP, DO(COPY, 2), DO(END));
    CODE("within its loop", LOOP, LOOP, DO(END), DO(END));
    CODE(NULL, LOOP, DO(SINGLE, 2), DO(END), DO(COPY, 2));
    AFTER(FUNCTION(WRITE)->length--, "end with a return");
    AFTER(sample_function(program), "end with a return");
    AFTER(nest(program, OP_IF, MAX_BLOCK_DEPTH), NULL);
    AFTER(nest(program, OP_IF, MAX_BLOCK_DEPTH + 1), "nest more than");
    AFTER((program->state_size = MAX_STATE_SIZE, nest(program, OP_TRIAL, 3)), NULL);
    AFTER((program->state_size = MAX_STATE_SIZE, nest(program, OP_TRIAL, 4)), "frame is larger");
}

Test(verify, a_register_is_written_on_every_path_before_it_is_read) {
    const char *unwritten = "i5 may be read before";
    CODE(unwritten, READ);
    CODE("s0 may be read before", DO(ANY, 2, {0}));
    CODE(unwritten, DO(ADD, 5, {5, 0}));
    CODE(unwritten, DO(IF), WRITE, DO(END), READ);
    CODE(unwritten, DO(IF), WRITE, DO(ELSE), READ, DO(END));
    CODE(unwritten, DO(IF), WRITE, DO(ELSE), DO(END), READ);
    CODE(unwritten, DO(IF), DO(ELSE), WRITE, DO(END), READ);
    CODE(unwritten, DO(IF), WRITE, DO(RETURN), DO(ELSE), DO(END), READ);
    CODE(unwritten, DO(IF), DO(RETURN), DO(END), READ);
    CODE(unwritten, LOOP, WRITE, DO(END), READ);
    CODE(unwritten, LOOP, READ, WRITE, DO(END));
    CODE(unwritten, LOOP, DO(RETURN), DO(END), READ);
    CODE(unwritten, DO(FOR, 5), DO(END), READ);
    CODE(NULL, DO(IF), WRITE, DO(ELSE), WRITE, DO(END), READ);
    CODE(NULL, DO(IF), WRITE, DO(ELSE), DO(RETURN), DO(END), READ);
    CODE(NULL, DO(IF), DO(RETURN), DO(ELSE), WRITE, DO(END), READ);
    CODE(NULL, DO(TRIAL), WRITE, DO(END), READ);
    CODE(NULL, WRITE, LOOP, WRITE, DO(END), READ);
}

static void chain(Program *program, uint32_t length) {
    for (uint32_t callee = 0; callee + 1 < length; callee++)
        FUNCTION(DO(CALL, 2, {callee}));
}

Test(verify, refuses_wrong_calls) {
    CODE("cycle", DO(CALL, 2, {1}));
    AFTER((FUNCTION(DO(CALL, 2, {2})), FUNCTION(DO(CALL, 2, {1}))), "cycle");
    AFTER((FUNCTION(DO(CALL, 2, {2})), FUNCTION(DO(CALL, 2, {1}))->is_recursive = true), NULL);
    AFTER(chain(program, MAX_CALL_DEPTH), NULL);
    AFTER(chain(program, MAX_CALL_DEPTH + 1), "calls nest");
    AFTER((FUNCTION(DO(SAY_NUMBER)), FUNCTION(DO(CALL, 2, {1})), program->entries[ENTRY_SPELL] = 2), NULL);
    AFTER((FUNCTION(DO(SAY_NUMBER)), FUNCTION(DO(CALL, 2, {1})), program->entries[ENTRY_PLAYOUT] = 2),
          "cold instruction say_number");
}
