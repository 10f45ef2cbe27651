#include "runtime/interpreter/outline.h"

#define EVERY_BIT (~(Word)0)

/* Returns the index of the `end` that closes a block. */
static uint32_t end_of(const Function *function, uint32_t opener) {
    return (uint32_t)(instruction_block_end(&function->code[opener]) - function->code);
}

static bool may_change(const Outlines *outlines, const Instruction *instruction, uint32_t field) {
    if (instruction->opcode == OP_CALL)
        return outlines->changed_fields[instruction->operands[0]][field];
    return opcode_info(instruction->opcode)->effect == EFFECT_WRITES && instruction->operands[0] == field;
}

/* Marks the fields that the code from `begin` up to `end` may leave changed. Returns whether any is new. */
static bool mark_changed_fields(const Outlines *outlines, const Function *function, uint32_t begin,
                                uint32_t end, bool *changed) {
    bool has_grown = false;
    for (uint32_t at = begin; at < end; at++) {
        const Instruction *instruction = &function->code[at];
        if (instruction->opcode == OP_TRIAL)
            at = end_of(function, at);
        if (instruction->opcode != OP_CALL && opcode_info(instruction->opcode)->effect != EFFECT_WRITES)
            continue;
        for (uint32_t field = 0; field < outlines->program->field_count; field++)
            if (!changed[field] && may_change(outlines, instruction, field))
                changed[field] = has_grown = true;
    }
    return has_grown;
}

static bool is_search(const Program *program, const Function *function) {
    const int64_t *found = NULL;
    for (uint32_t at = 0; at + 1 < function->length; at++) {
        if (function->code[at].opcode != OP_RETURN)
            continue;
        const Operand result = function->code[at].operands[0];
        if (!operand_is_constant(result) || (found && *found != program->integers[operand_index(result)]))
            return false;
        found = &program->integers[operand_index(result)];
    }
    return true;
}

Outlines outlines_make(const Program *program, Arena *arena) {
    const Outlines outlines = {.program = program,
                               .arena = arena,
                               .changed_fields = ARENA_ARRAY(arena, bool *, program->function_count),
                               .is_search = ARENA_ARRAY(arena, bool, program->function_count),
                               .blocks = ARENA_ARRAY(arena, Outline **, program->function_count)};
    for (uint32_t i = 0; i < program->function_count; i++) {
        outlines.changed_fields[i] = ARENA_ARRAY(arena, bool, program->field_count);
        outlines.is_search[i] = is_search(program, &program->functions[i]);
    }
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (uint32_t i = 0; i < program->function_count; i++)
            has_grown |= mark_changed_fields(&outlines, &program->functions[i], 0,
                                             program->functions[i].length, outlines.changed_fields[i]);
    }
    return outlines;
}

static Write register_write(const Program *program, const Function *function,
                            const Instruction *instruction) {
    const OperandType type = opcode_info(instruction->opcode)->result;
    Write write = {outline_register_place(function, type, instruction->result), EVERY_BIT, EVERY_BIT};
    const Operand a = instruction->operands[0];
    const bool updates_a = instruction->result == a;
    const bool updates_either = updates_a || instruction->result == instruction->operands[1];
    switch (instruction->opcode) {
    case OP_OR:
    case OP_UNION: write.may_fall = updates_either ? 0 : EVERY_BIT; break;
    case OP_AND:
    case OP_INTERSECT: write.may_rise = updates_either ? 0 : EVERY_BIT; break;
    case OP_DIFFERENCE: write.may_rise = updates_a ? 0 : EVERY_BIT; break;
    case OP_EQUAL:
    case OP_LESS:
    case OP_BELOW:
    case OP_ANY:
    case OP_SET_EQUAL:
    case OP_HAS: write.may_rise = 1; break;
    case OP_COPY:
        if (operand_is_constant(a)) {
            write.may_rise = (Word)program->integers[operand_index(a)];
            write.may_fall = ~write.may_rise;
        }
        break;
    default: break;
    }
    return write;
}

static void add_write(Arena *arena, Outline *outline, Write write) {
    for (uint32_t i = 0; i < outline->write_count; i++) {
        if (outline->writes[i].place == write.place) {
            outline->writes[i].may_rise |= write.may_rise;
            outline->writes[i].may_fall |= write.may_fall;
            return;
        }
    }
    ARENA_APPEND(arena, outline->writes, outline->write_count, write);
}

static void find_writes(const Outlines *outlines, const Function *function, uint32_t opener,
                        Outline *outline) {
    const Program *program = outlines->program;
    for (uint32_t at = opener; at < outline->end_at; at++)
        if (opcode_info(function->code[at].opcode)->result != OPERAND_NONE)
            add_write(outlines->arena, outline, register_write(program, function, &function->code[at]));
    bool *changed = ARENA_ARRAY(outlines->arena, bool, program->field_count);
    mark_changed_fields(outlines, function, opener, outline->end_at, changed);
    for (uint32_t field = 0; field < program->field_count; field++)
        if (changed[field])
            add_write(outlines->arena, outline,
                      (Write){outline_field_place(function, field), EVERY_BIT, EVERY_BIT});
}

static void find_exits(Outlines *outlines, uint32_t function, uint32_t opener, Outline *outline) {
    const Instruction *code = outlines->program->functions[function].code;
    for (uint32_t at = opener + 1; at < outline->end_at; at++) {
        outline->may_break |= code[at].opcode == OP_BREAK_IF;
        outline->may_return |= code[at].opcode == OP_RETURN;
        if (code[at].opcode == OP_ELSE)
            outline->else_at = at;
        if (opcode_info(code[at].opcode)->effect == EFFECT_BLOCK) {
            const Outline *inner = outline_of(outlines, function, at);
            outline->may_break |= inner->may_break;
            outline->may_return |= inner->may_return;
            at = inner->end_at;
        }
    }
    if (code[opener].opcode != OP_IF) {
        outline->may_be_broken = outline->may_break;
        outline->may_break = false;
    }
}

const Outline *outline_of(Outlines *outlines, uint32_t function, uint32_t opener) {
    const Function *code = &outlines->program->functions[function];
    if (!outlines->blocks[function])
        outlines->blocks[function] = ARENA_ARRAY(outlines->arena, Outline *, code->length);
    Outline **outline = &outlines->blocks[function][opener];
    if (!*outline) {
        *outline = ARENA_NEW(outlines->arena, Outline);
        (*outline)->else_at = (*outline)->end_at = end_of(code, opener);
        find_exits(outlines, function, opener, *outline);
        find_writes(outlines, code, opener, *outline);
    }
    return *outline;
}
