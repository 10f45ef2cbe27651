/* Most changes to a file's bytes only make it unreadable, so these change the program that it holds. */
#include "runtime/base/random.h"
#include "runtime/ir/image.h"
#include "tests/fuzz/support/image.h"

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t length, size_t room);

static int64_t odd_number(Random *random, int64_t was) {
    const int64_t numbers[] = {0,       1,       -1,      -2,        63,        64,       127,
                               was + 1, was - 1, was * 2, INT32_MAX, INT64_MIN, INT64_MAX};
    return numbers[random_below(random, sizeof numbers / sizeof *numbers)];
}

static void change_number(Random *random, int64_t *number) {
    *number = odd_number(random, *number % INT32_MAX);
}

static bool have_same_types(const OpcodeInfo *left, const OpcodeInfo *right) {
    return left->result == right->result && !memcmp(left->operands, right->operands, sizeof left->operands);
}

static void change_opcode(Random *random, Instruction *instruction) {
    Opcode opcode;
    do
        opcode = (Opcode)random_below(random, OPCODE_COUNT);
    while (!have_same_types(opcode_info(opcode), opcode_info(instruction->opcode)));
    instruction->opcode = opcode;
}

static void change_operand(Random *random, const Program *program, Instruction *instruction) {
    const uint32_t index = random_below(random, OPERAND_COUNT);
    Operand *operand = &instruction->operands[index];
    switch (opcode_info(instruction->opcode)->operands[index]) {
    case OPERAND_INT:
    case OPERAND_FIXED: *operand = CONSTANT_BIT | random_below(random, program->integer_count); break;
    case OPERAND_SET: *operand = CONSTANT_BIT | random_below(random, program->set_count); break;
    case OPERAND_NONE: change_opcode(random, instruction); break;
    default: *operand = random_below(random, 2 * *operand + 2); break;
    }
}

static void change_domain(Random *random, Domain *domain) {
    if (domain->type != DOMAIN_NAMED)
        change_number(random, random_below(random, 2) ? &domain->low : &domain->high);
}

static void change_program(Random *random, Program *program) {
    enum { OPCODE, NUMBER, SET, ENTRY, FIELD, RULE, ORDER, REPETITION, SORTS = 12 };
    const Function *function = &program->functions[random_below(random, program->function_count)];
    Instruction *instruction = &function->code[random_below(random, function->length)];
    const uint32_t sort = random_below(random, SORTS);
    const Rule *rule = &program->rules[random_below(random, program->rule_count)];
    if (sort == OPCODE)
        change_opcode(random, instruction);
    else if (sort == NUMBER && program->integer_count)
        change_number(random, &program->integers[random_below(random, program->integer_count)]);
    else if (sort == SET && program->set_count)
        program->sets[random_below(random, program->set_count * program->board.words)] =
            (Word)odd_number(random, 0);
    else if (sort == ENTRY)
        program->entries[random_below(random, ENTRY_TOTAL)] = random_below(random, program->function_count);
    else if (sort == FIELD)
        change_domain(random, &program->fields[random_below(random, program->field_count)].domain);
    else if (sort == RULE && rule->parameter_count)
        change_domain(random,
                      (Domain *)&rule->parameters[random_below(random, rule->parameter_count)].domain);
    else if (sort == ORDER)
        program->turn_order = (TurnOrder)random_below(random, TURNS_TOGETHER + 1);
    else if (sort == REPETITION)
        program->repetition = (Repetition)random_below(random, REPETITION_FORBIDDEN + 1);
    else
        change_operand(random, program, instruction);
}

size_t fuzz_mutate_image(uint8_t *bytes, size_t length, size_t room, unsigned seed) {
    Random random = random_from_seed(seed);
    Program *program = random_below(&random, 2) ? fuzz_load_image(bytes, length) : NULL;
    if (!program)
        return LLVMFuzzerMutate(bytes, length, room);
    Text image = {0};
    change_program(&random, program);
    image_write(program, &image);
    if (!image.failed && image.length <= room) {
        length = image.length;
        memcpy(bytes, image.bytes, length);
    }
    text_free(&image);
    program_free(program);
    return length;
}
