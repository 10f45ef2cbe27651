/* Verifies a program's code: operands, blocks, the flow of values, and calls. */
#include "runtime/ir/verify.h"

#include <stdlib.h>

#define REFUSE(error, ...) error_set(error, ERROR_INPUT, __VA_ARGS__)

enum { IS_WRITTEN = 1, IS_LOOP_VARIABLE = 2, WAS_WRITTEN_BY_THEN = 4 };

typedef struct {
    Opcode opcode; /* an `if` becomes `else` when it reaches one */
    Operand variable;
    size_t log_at_start, log_at_else;
    bool had_returned, then_returned;
} Block;

/* Registers of both types share one numbering here, integers first. The log lists them in the order
 * of their first writes, so that the end of a block forgets what it wrote at no more than that cost. */
typedef struct {
    const Program *program;
    const Function *function;
    Error *error;
    uint8_t *flags;
    uint32_t *log;
    size_t log_length;
    Block blocks[MAX_BLOCK_DEPTH];
    uint32_t depth;
    bool has_returned; /* on every path to here */
    bool limits_frame;
} Checker;

static bool is_loop(Opcode opcode) {
    return opcode == OP_FOR || opcode == OP_EACH;
}

static bool is_value(OperandType type) {
    return type == OPERAND_INT || type == OPERAND_SET;
}

static bool exists(const Checker *checker, OperandType type, Operand operand) {
    const Program *program = checker->program;
    const uint32_t index = operand_index(operand);
    const bool is_constant = operand_is_constant(operand);
    switch (type) {
    case OPERAND_INT:
        return index < (is_constant ? program->integer_count : checker->function->int_registers);
    case OPERAND_SET: return index < (is_constant ? program->set_count : checker->function->set_registers);
    case OPERAND_FIXED: return is_constant && index < program->integer_count;
    case OPERAND_INT_TABLE:
    case OPERAND_SET_TABLE:
        return operand < program->table_count &&
               program->tables[operand].holds_sets == (type == OPERAND_SET_TABLE);
    case OPERAND_INT_FIELD:
    case OPERAND_SET_FIELD:
        return operand < program->field_count &&
               (program->fields[operand].domain.type == DOMAIN_SET) == (type == OPERAND_SET_FIELD);
    case OPERAND_FUNCTION: return operand < program->function_count;
    case OPERAND_NOTE: return operand < program->note_count;
    default: return operand == 0;
    }
}

static uint32_t register_number(const Checker *checker, OperandType type, Operand operand) {
    return type == OPERAND_SET ? checker->function->int_registers + operand : operand;
}

static void mark_written(Checker *checker, uint32_t number) {
    if (checker->flags[number] & IS_WRITTEN)
        return;
    checker->flags[number] |= IS_WRITTEN;
    checker->log[checker->log_length++] = number;
}

static void change_flags(Checker *checker, size_t from, size_t to, uint8_t added, uint8_t removed) {
    for (size_t i = from; i < to; i++) {
        uint8_t *flags = &checker->flags[checker->log[i]];
        *flags = (uint8_t)((*flags | added) & ~removed);
    }
}

static bool check_operands(const Checker *checker, const Instruction *instruction) {
    for (int i = 0; i < OPERAND_COUNT; i++) {
        const OperandType type = opcode_info(instruction->opcode)->operands[i];
        const Operand operand = instruction->operands[i];
        if (!exists(checker, type, operand))
            return REFUSE(checker->error, "operand %c does not exist or has the wrong type", 'a' + i);
        if (is_value(type) && !operand_is_constant(operand) && !checker->has_returned &&
            !(checker->flags[register_number(checker, type, operand)] & IS_WRITTEN))
            return REFUSE(checker->error, "register %c%u may be read before it is written",
                          type == OPERAND_SET ? 's' : 'i', operand);
    }
    return true;
}

static bool check_result(Checker *checker, const Instruction *instruction) {
    const OperandType type = opcode_info(instruction->opcode)->result;
    if (operand_is_constant(instruction->result) || !exists(checker, type, instruction->result))
        return REFUSE(checker->error, "the result is not a register");
    if (type == OPERAND_NONE)
        return true;
    if (instruction->opcode == OP_IMAGE && instruction->result == instruction->operands[1])
        return REFUSE(checker->error, "the result is its own operand");
    const uint32_t number = register_number(checker, type, instruction->result);
    if (checker->flags[number] & IS_LOOP_VARIABLE)
        return REFUSE(checker->error, "a loop's variable is written within its loop");
    mark_written(checker, number);
    if (is_loop(instruction->opcode))
        checker->flags[number] |= IS_LOOP_VARIABLE;
    return true;
}

static bool check_frame_size(const Checker *checker) {
    const uint64_t set_size = checker->program->board.words * sizeof(Word);
    uint64_t size =
        checker->function->int_registers * sizeof(int64_t) + checker->function->set_registers * set_size;
    for (uint32_t i = 0; i < checker->depth; i++) {
        if (checker->blocks[i].opcode == OP_EACH)
            size += set_size;
        if (checker->blocks[i].opcode == OP_TRIAL)
            size += checker->program->state_size;
    }
    return size <= MAX_FRAME_SIZE || !checker->limits_frame ||
           REFUSE(checker->error, "the frame is larger than %d bytes", MAX_FRAME_SIZE);
}

static bool open_block(Checker *checker, const Instruction *instruction) {
    if (checker->depth == MAX_BLOCK_DEPTH)
        return REFUSE(checker->error, "blocks nest more than %d deep", MAX_BLOCK_DEPTH);
    checker->blocks[checker->depth++] = (Block){.opcode = instruction->opcode,
                                                .variable = instruction->result,
                                                .log_at_start = checker->log_length,
                                                .had_returned = checker->has_returned};
    return check_frame_size(checker);
}

static bool begin_else(Checker *checker) {
    if (!checker->depth || checker->blocks[checker->depth - 1].opcode != OP_IF)
        return REFUSE(checker->error, "it is not directly in an `if`");
    Block *block = &checker->blocks[checker->depth - 1];
    block->opcode = OP_ELSE;
    block->log_at_else = checker->log_length;
    block->then_returned = checker->has_returned;
    checker->has_returned = block->had_returned;
    change_flags(checker, block->log_at_start, checker->log_length, 0, IS_WRITTEN);
    return true;
}

/* Keeps what was written by each branch that does not return. */
static void join_branches(Checker *checker, const Block *block) {
    const size_t end = checker->log_length;
    const bool else_returned = checker->has_returned;
    change_flags(checker, block->log_at_else, end, 0, IS_WRITTEN);
    change_flags(checker, block->log_at_start, block->log_at_else, WAS_WRITTEN_BY_THEN, 0);
    size_t kept_end = block->log_at_else;
    for (size_t i = block->log_at_else; i < end && !else_returned; i++)
        if (block->then_returned || checker->flags[checker->log[i]] & WAS_WRITTEN_BY_THEN)
            checker->log[kept_end++] = checker->log[i];
    change_flags(checker, block->log_at_start, block->log_at_else, 0, WAS_WRITTEN_BY_THEN);

    checker->log_length = block->log_at_start;
    for (size_t i = else_returned ? block->log_at_start : block->log_at_else; i < kept_end; i++)
        mark_written(checker, checker->log[i]);
    checker->has_returned = block->then_returned && else_returned;
}

static bool close_block(Checker *checker) {
    if (!checker->depth)
        return REFUSE(checker->error, "no block is open");
    const Block *block = &checker->blocks[--checker->depth];
    if (is_loop(block->opcode))
        checker->flags[block->variable] &= (uint8_t)~IS_LOOP_VARIABLE;
    if (block->opcode == OP_ELSE) {
        join_branches(checker, block);
    } else if (block->opcode != OP_TRIAL) {
        change_flags(checker, block->log_at_start, checker->log_length, 0, IS_WRITTEN);
        checker->log_length = block->log_at_start;
        checker->has_returned = block->had_returned;
    }
    return true;
}

static bool check_exit(Checker *checker, Opcode opcode) {
    for (uint32_t i = checker->depth; i-- > 0;) {
        if (checker->blocks[i].opcode == OP_TRIAL)
            return REFUSE(checker->error, "it leaves a trial");
        if (opcode == OP_BREAK_IF && is_loop(checker->blocks[i].opcode))
            return true;
    }
    if (opcode == OP_BREAK_IF)
        return REFUSE(checker->error, "it is not in a loop");
    checker->has_returned = true;
    return true;
}

static bool check_flow(Checker *checker, const Instruction *instruction) {
    switch (instruction->opcode) {
    case OP_IF:
    case OP_FOR:
    case OP_EACH:
    case OP_TRIAL: return open_block(checker, instruction);
    case OP_ELSE: return begin_else(checker);
    case OP_END: return close_block(checker);
    case OP_BREAK_IF:
    case OP_RETURN: return check_exit(checker, instruction->opcode);
    default: return true;
    }
}

static bool check_code(Checker *checker) {
    const Function *function = checker->function;
    for (uint32_t argument = 0; argument < 2; argument++)
        mark_written(checker, argument);
    for (uint32_t i = 0; i < function->length; i++) {
        const Instruction *instruction = &function->code[i];
        if ((unsigned)instruction->opcode >= OPCODE_COUNT)
            return REFUSE(checker->error, "instruction %u: its opcode is unknown", i);
        if (!check_operands(checker, instruction) || !check_flow(checker, instruction) ||
            !check_result(checker, instruction))
            return error_prefix(checker->error, "instruction %u (%s): ", i,
                                opcode_info(instruction->opcode)->text);
    }
    if (checker->depth)
        return REFUSE(checker->error, "a block is left open");
    if (!function->length || function->code[function->length - 1].opcode != OP_RETURN)
        return REFUSE(checker->error, "it does not end with a return");
    return true;
}

static bool verify_function(const Program *program, const Function *function, bool limits_frame,
                            Error *error) {
    if (function->int_registers < 2 || function->int_registers > MAX_REGISTERS ||
        function->set_registers > MAX_REGISTERS)
        return REFUSE(error, "it cannot have %u integer and %u set registers", function->int_registers,
                      function->set_registers);
    Checker checker = {
        .program = program, .function = function, .error = error, .limits_frame = limits_frame};
    if (!check_frame_size(&checker))
        return false;
    checker.flags = calloc((size_t)function->int_registers + function->set_registers, sizeof *checker.flags);
    checker.log = calloc((size_t)function->length + 2, sizeof *checker.log);
    const bool is_valid = checker.flags && checker.log ? check_code(&checker) : error_out_of_memory(error);
    free(checker.flags);
    free(checker.log);
    return is_valid;
}

enum { CHAIN_UNKNOWN = 0, CHAIN_OPEN = -1 };

/* Finds the longest chain of calls from a function that is reached through `depth` others. */
static bool measure_chain(const Program *program, uint32_t index, int64_t depth, int64_t *lengths,
                          Error *error) {
    const Function *function = &program->functions[index];
    if (lengths[index] == CHAIN_OPEN)
        return REFUSE(error, "function %s is in a cycle of calls with no recursive function", function->name);
    if (depth == MAX_CALL_DEPTH || depth + lengths[index] > MAX_CALL_DEPTH)
        return REFUSE(error, "calls nest more than %d deep", MAX_CALL_DEPTH);
    if (lengths[index] != CHAIN_UNKNOWN)
        return true;
    lengths[index] = CHAIN_OPEN;
    int64_t longest = 0;
    for (uint32_t i = 0; i < function->length; i++) {
        const uint32_t callee = function->code[i].operands[0];
        if (function->code[i].opcode != OP_CALL || program->functions[callee].is_recursive)
            continue;
        if (!measure_chain(program, callee, depth + 1, lengths, error))
            return false;
        if (lengths[callee] > longest)
            longest = lengths[callee];
    }
    lengths[index] = longest + 1;
    return true;
}

static bool verify_chains(const Program *program, Error *error) {
    int64_t *lengths = calloc(program->function_count, sizeof *lengths);
    if (!lengths)
        return error_out_of_memory(error);
    bool is_valid = true;
    for (uint32_t i = 0; i < program->function_count && is_valid; i++)
        is_valid = measure_chain(program, i, 0, lengths, error);
    free(lengths);
    return is_valid;
}

typedef struct {
    bool *is_listed;
    uint32_t *functions;
    uint32_t count;
} HotList;

static void list_as_hot(HotList *hot, uint32_t function) {
    if (!hot->is_listed[function])
        hot->functions[hot->count++] = function;
    hot->is_listed[function] = true;
}

static bool check_hot_functions(const Program *program, HotList *hot, Error *error) {
    for (int entry = 0; entry < HOT_ENTRY_COUNT; entry++)
        list_as_hot(hot, program->entries[entry]);
    for (uint32_t next = 0; next < hot->count; next++) {
        const Function *function = &program->functions[hot->functions[next]];
        for (uint32_t i = 0; i < function->length; i++) {
            const OpcodeInfo *info = opcode_info(function->code[i].opcode);
            if (info->effect == EFFECT_COLD)
                return REFUSE(error, "function %s: a hot entry reaches the cold instruction %s",
                              function->name, info->text);
            if (function->code[i].opcode == OP_CALL)
                list_as_hot(hot, function->code[i].operands[0]);
        }
    }
    return true;
}

static bool verify_hot_entries(const Program *program, Error *error) {
    HotList hot = {.is_listed = calloc(program->function_count, sizeof *hot.is_listed),
                   .functions = calloc(program->function_count, sizeof *hot.functions)};
    const bool is_valid = hot.is_listed && hot.functions ? check_hot_functions(program, &hot, error)
                                                         : error_out_of_memory(error);
    free(hot.is_listed);
    free(hot.functions);
    return is_valid;
}

static bool verify_program(const Program *program, bool limits_frames, Error *error) {
    if (!program_verify_description(program, error))
        return false;
    for (int entry = 0; entry < ENTRY_TOTAL; entry++)
        if (program->entries[entry] >= program->function_count)
            return REFUSE(error, "entry %d has no function", entry);
    for (uint32_t i = 0; i < program->function_count; i++) {
        const Function *function = &program->functions[i];
        if (!function->name)
            return REFUSE(error, "function %u has no name", i);
        if (!verify_function(program, function, limits_frames, error))
            return error_prefix(error, "function %s: ", function->name);
    }
    return verify_chains(program, error) && verify_hot_entries(program, error);
}

bool program_verify(const Program *program, Error *error) {
    return verify_program(program, true, error);
}

bool program_verify_draft(const Program *program, Error *error) {
    return verify_program(program, false, error);
}
