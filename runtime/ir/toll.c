#include "runtime/ir/toll.h"

#include "runtime/base/clock.h"

/* A longer lap means that the process was stopped, so the rest of it is not held against the rules. */
static const double LONGEST_LAP = 10;

typedef struct {
    Program *program;
    uint64_t *works; /* by function: that of a call, or 0 until it is known */
    bool has_failed;
} Survey;

static uint64_t capped(uint64_t work) {
    return work < FULL_CREDIT ? work : FULL_CREDIT;
}

static uint64_t most_members(const Program *program) {
    return (uint64_t)program->board.words * WORD_BITS;
}

static bool uses_sets(const OpcodeInfo *info) {
    bool has_set = info->result == OPERAND_SET;
    for (int i = 0; i < OPERAND_COUNT; i++)
        has_set |= info->operands[i] == OPERAND_SET;
    return has_set;
}

static uint64_t work_of_function(Survey *survey, uint32_t index);

/* Without the block that it opens. */
static uint64_t work_of_instruction(Survey *survey, const Instruction *instruction) {
    const Program *program = survey->program;
    const Operand a = instruction->operands[0];
    switch (instruction->opcode) {
    case OP_CALL: return program->functions[a].is_recursive ? 1 : work_of_function(survey, a);
    case OP_IMAGE: return ((uint64_t)program->tables[a].length + 1) * program->board.words;
    case OP_EMIT_GROUP:
    case OP_POOL:
    case OP_EXTRACT: return most_members(program);
    case OP_TRIAL:
    case OP_SEEN:
    case OP_REMEMBER: return 2 * (uint64_t)program->state_size / sizeof(Word);
    case OP_SAY_TEXT:
    case OP_SAY_POINT: return LONGEST_SAID;
    default: return uses_sets(opcode_info(instruction->opcode)) ? program->board.words : 1;
    }
}

static uint64_t most_rounds(const Program *program, const Instruction *opener) {
    const Operand *bounds = opener->operands;
    if (opener->opcode == OP_EACH)
        return most_members(program);
    if (!operand_is_constant(bounds[0]) || !operand_is_constant(bounds[1]))
        return FULL_CREDIT;
    const int64_t first = program->integers[operand_index(bounds[0])];
    const int64_t last = program->integers[operand_index(bounds[1])];
    return first > last ? 0 : capped((uint64_t)last - (uint64_t)first) + 1;
}

/* Returns the work that is left for the code around it to pay. */
static uint64_t charge(Survey *survey, Function *function, uint32_t place, uint64_t work) {
    if (!function->tolls)
        function->tolls = ARENA_ARRAY(&survey->program->arena, uint32_t, (size_t)function->length + 1);
    if (function->tolls)
        function->tolls[place] = (uint32_t)capped(work);
    survey->has_failed |= !function->tolls;
    return 1;
}

/* Reads up to and including the block's `end`, or to the end of the function. Both branches count. */
static uint64_t work_of_block(Survey *survey, Function *function, uint32_t *next) {
    uint64_t work = 1;
    while (*next < function->length) {
        const uint32_t place = (*next)++;
        const Instruction *instruction = &function->code[place];
        if (instruction->opcode == OP_END)
            break;
        work = capped(work + work_of_instruction(survey, instruction));
        if (opcode_info(instruction->opcode)->effect != EFFECT_BLOCK)
            continue;
        const uint64_t body = work_of_block(survey, function, next);
        const bool is_loop = instruction->opcode == OP_FOR || instruction->opcode == OP_EACH;
        const uint64_t whole = is_loop ? body * most_rounds(survey->program, instruction) : body;
        work += is_loop && whole > FREE_WORK ? charge(survey, function, place, body) : whole;
    }
    return capped(work);
}

/* Returns the work that a call leaves for its caller to pay. */
static uint64_t work_of_function(Survey *survey, uint32_t index) {
    Function *function = &survey->program->functions[index];
    if (survey->works[index])
        return survey->works[index];
    /* Callees come first, so that their blocks do not nest within this function's on the C stack. */
    for (const Instruction *call = function->code; call < function->code + function->length; call++)
        if (call->opcode == OP_CALL)
            work_of_instruction(survey, call);
    uint32_t next = 0;
    const uint64_t work = work_of_block(survey, function, &next) + function->int_registers +
                          (uint64_t)function->set_registers * survey->program->board.words;
    const bool is_free = work <= FREE_WORK && !function->is_recursive;
    survey->works[index] = is_free ? work : charge(survey, function, function->length, work);
    return survey->works[index];
}

bool program_set_tolls(Program *program) {
    Survey survey = {.program = program,
                     .works = ARENA_ARRAY(&program->arena, uint64_t, program->function_count)};
    for (uint32_t i = 0; survey.works && i < program->function_count; i++)
        work_of_function(&survey, i);
    return survey.works && !survey.has_failed;
}

/* The first lap of a call was begun in an earlier one, so only the later laps are timed. */
int64_t toll_renew_credit(Machine *machine) {
    if (machine->fault != FAULT_NONE)
        return 0;
    const double now = clock_read(NULL);
    const double lap = now - machine->lap_started;
    machine->seconds = machine->laps++ ? machine->seconds + (lap < LONGEST_LAP ? lap : LONGEST_LAP) : 0;
    machine->lap_started = now;
    if (machine->move_count > MAX_LISTED_MOVES)
        machine->fault = FAULT_MOVES;
    else if (machine->seconds > machine->patience)
        machine->fault = FAULT_TIME;
    else
        machine->credit = machine->allowance;
    return machine->fault == FAULT_NONE;
}
