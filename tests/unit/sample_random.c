/* Random valid programs. Every working register is written first, so any may be read anywhere. */
#include "tests/unit/sample_program.h"

enum {
    WORKING_REGISTERS = 6, /* of each type; the integer after them is a spare, and then come loop variables */
    SPARE = WORKING_REGISTERS,
    DEEPEST = 3,
    HELPER_COUNT = 3,
};

typedef struct {
    Program *program;
    Random random;
} Generator;

typedef struct {
    uint32_t depth;
    bool may_break, may_return;
    bool is_search; /* each early return gives 1 */
} Place;

static uint32_t pick(Generator *generator, uint32_t bound) {
    return random_below(&generator->random, bound);
}

static Operand random_integer(Generator *generator) {
    static const int64_t edges[] = {INT64_MIN, INT64_MAX, 63, 64, 65, -63, -64, -65, 128, 255, INT32_MIN};
    const int64_t slots = generator->program->board.slots;
    switch (pick(generator, 6)) {
    case 0: return sample_integer(generator->program, edges[pick(generator, sizeof edges / sizeof *edges)]);
    case 1: return sample_integer(generator->program, pick(generator, 2 * (uint32_t)slots) - slots);
    default: return sample_integer(generator->program, (int64_t)pick(generator, 5) - 1);
    }
}

static Operand random_set(Generator *generator) {
    Point points[5] = {NOWHERE, NOWHERE, NOWHERE, NOWHERE, NOWHERE};
    for (uint32_t i = pick(generator, 5); i-- > 0;)
        points[i] = (Point)pick(generator, generator->program->board.slots);
    return sample_set(generator->program, points);
}

static Operand random_operand(Generator *generator, OperandType type) {
    const bool is_constant = !pick(generator, 4);
    switch (type) {
    case OPERAND_INT: return is_constant ? random_integer(generator) : pick(generator, WORKING_REGISTERS);
    case OPERAND_SET: return is_constant ? random_set(generator) : pick(generator, WORKING_REGISTERS);
    case OPERAND_FIXED: return random_integer(generator);
    case OPERAND_SET_TABLE: return SAMPLE_SET_TABLE;
    case OPERAND_INT_FIELD: return SAMPLE_INT64 + pick(generator, SAMPLE_FIELD_COUNT - SAMPLE_INT64);
    case OPERAND_SET_FIELD: return pick(generator, SAMPLE_SETS + 1);
    case OPERAND_FUNCTION:
        return pick(generator, generator->program->function_count - 1) % (HELPER_COUNT + 1);
    default: return 0;
    }
}

static Instruction random_instruction(Generator *generator, Opcode opcode) {
    const OpcodeInfo *info = opcode_info(opcode);
    Instruction instruction = {.opcode = opcode};
    for (int i = 0; i < OPERAND_COUNT; i++)
        instruction.operands[i] = random_operand(generator, info->operands[i]);
    if (info->result != OPERAND_NONE)
        instruction.result = pick(generator, WORKING_REGISTERS);
    if (opcode == OP_IMAGE && instruction.result == instruction.operands[1])
        instruction.result = (instruction.result + 1) % WORKING_REGISTERS;
    if ((info->effect == EFFECT_READS || info->effect == EFFECT_WRITES) && pick(generator, 3))
        instruction.operands[1] = sample_integer(generator->program, pick(generator, 3) / 2);
    return instruction;
}

/* Leaves 0 or 1 in the spare register. */
static Operand add_condition(Generator *generator) {
    static const Opcode tests[] = {OP_LESS, OP_BELOW, OP_EQUAL, OP_HAS, OP_ANY};
    Instruction test = random_instruction(generator, tests[pick(generator, sizeof tests / sizeof *tests)]);
    test.result = SPARE;
    sample_add(generator->program, test);
    return pick(generator, 4) ? SPARE : random_operand(generator, OPERAND_INT);
}

static void add_statements(Generator *generator, Place place, uint32_t count);

static void open_loop(Generator *generator, Operand variable) {
    Program *program = generator->program;
    if (pick(generator, 2)) {
        SAMPLE_ADD(program, OP_AND, SPARE, {pick(generator, WORKING_REGISTERS), sample_integer(program, 3)});
        SAMPLE_ADD(program, OP_FOR, variable, {sample_integer(program, pick(generator, 3)), SPARE});
    } else {
        const Operand members = pick(generator, WORKING_REGISTERS);
        SAMPLE_ADD(program, OP_INTERSECT, members, {members, random_set(generator)});
        SAMPLE_ADD(program, OP_EACH, variable, {members});
    }
    SAMPLE_ADD(program, OP_COPY, pick(generator, WORKING_REGISTERS), {variable});
}

static void add_block(Generator *generator, Place place) {
    Program *program = generator->program;
    const uint32_t choice = pick(generator, 6);
    place.depth++;
    if (choice < 3) {
        SAMPLE_ADD(program, OP_IF, 0, {add_condition(generator)});
        if (choice) {
            add_statements(generator, place, pick(generator, 4));
            SAMPLE_ADD(program, OP_ELSE);
        }
    } else if (choice < 5) {
        open_loop(generator, SPARE + place.depth);
        place.may_break = true;
    } else {
        SAMPLE_ADD(program, OP_TRIAL);
        place.may_break = place.may_return = false;
    }
    add_statements(generator, place, pick(generator, 6));
    if (place.may_return && !pick(generator, place.is_search ? 3 : 8))
        SAMPLE_ADD(program, OP_RETURN, 0,
                   {place.is_search ? sample_integer(program, 1) : random_operand(generator, OPERAND_INT)});
    SAMPLE_ADD(program, OP_END);
}

static bool stands_alone(Generator *generator, Opcode opcode) {
    const OpcodeEffect effect = opcode_info(opcode)->effect;
    if (opcode == OP_FAULT) /* rare, since a fault stops every recursive function */
        return !pick(generator, 8);
    return opcode == OP_CALL || (effect != EFFECT_BLOCK && effect != EFFECT_FLOW && effect != EFFECT_COLD);
}

static void add_statements(Generator *generator, Place place, uint32_t count) {
    while (count--) {
        if (place.depth < DEEPEST && !pick(generator, 6)) {
            add_block(generator, place);
        } else if (place.may_break && !pick(generator, 6)) {
            SAMPLE_ADD(generator->program, OP_BREAK_IF, 0, {add_condition(generator)});
        } else {
            Opcode opcode = OP_END;
            while (!stands_alone(generator, opcode))
                opcode = (Opcode)pick(generator, OPCODE_COUNT);
            sample_add(generator->program, random_instruction(generator, opcode));
        }
    }
}

static void write_every_register(Generator *generator) {
    Program *program = generator->program;
    for (Operand i = 0; i < WORKING_REGISTERS; i++) {
        const Operand element = sample_integer(program, 0);
        SAMPLE_ADD(program, OP_SET_LOAD, i, {random_operand(generator, OPERAND_SET_FIELD), element});
        if (i >= 2)
            SAMPLE_ADD(program, OP_LOAD, i, {random_operand(generator, OPERAND_INT_FIELD), element});
    }
}

/* Calls itself with its first argument's low bits, less one, until none is left. */
static void add_recursion(Program *program, uint32_t function) {
    program->functions[function].is_recursive = true;
    SAMPLE_ADD(program, OP_AND, 0, {0, sample_integer(program, 3)});
    SAMPLE_ADD(program, OP_IF, 0, {0});
    SAMPLE_ADD(program, OP_SUBTRACT, SPARE, {0, sample_integer(program, 1)});
    SAMPLE_ADD(program, OP_CALL, 1, {function, SPARE, 2});
    SAMPLE_ADD(program, OP_END);
}

static uint32_t add_function(Generator *generator, uint32_t statement_count, bool is_recursive) {
    Program *program = generator->program;
    const uint32_t function = sample_function(program);
    write_every_register(generator);
    if (is_recursive)
        add_recursion(program, function);
    add_statements(generator, (Place){.may_return = true, .is_search = !pick(generator, 3)}, statement_count);
    const Operand result = pick(generator, WORKING_REGISTERS);
    SAMPLE_ADD(program, OP_XOR, result, {result, add_condition(generator)});
    SAMPLE_ADD(program, OP_RETURN, 0, {result});
    return function;
}

Program *sample_random_program(uint32_t words, uint64_t seed) {
    Generator generator = {sample_program(words), random_from_seed(seed)};
    for (int helper = 0; helper < HELPER_COUNT; helper++)
        add_function(&generator, 8, helper == 1);
    for (int entry = 0; entry < HOT_ENTRY_COUNT; entry++)
        generator.program->entries[entry] = add_function(&generator, 10 + 6 * (uint32_t)entry, false);
    return generator.program;
}
