#include "runtime/interpreter/decode.h"

#include "runtime/interpreter/operation.h"
#include "runtime/ir/toll.h"

enum {
    ARGUMENT_COUNT = 2,
    LONGEST_INLINED = 160, /* instructions; a call adds little to the time of more */
    INLINING_LIMIT = 6000, /* steps in a script */
    DEEPEST_INLINING = 4,
    LONGEST_ASIDE = 12, /* instructions */
};

/* A function being written, as the script's own or in place of a call. */
typedef struct {
    Writer *writer;
    const Program *program;
    uint32_t function;
    const Instruction *next, *end;
    Registers registers;
    uint32_t depth;  /* of calls written in place */
    Label *returned; /* where such a call goes on, with its result in the accumulator */
    Label *loop_exit;
} Decoder;

static void write_block(Decoder *decoder);

static bool has_wide_sets(const Decoder *decoder) {
    return decoder->program->board.words > 1;
}

static Place reserve_sets(const Decoder *decoder, uint32_t count) {
    return writer_reserve(decoder->writer, has_wide_sets(decoder) ? POOL_WIDE_SETS : POOL_WORDS, count);
}

static Place place_of(const Decoder *decoder, OperandType type, Operand operand) {
    return operand_place(decoder->writer, &decoder->registers, type, operand);
}

static void load_integer(const Decoder *decoder, Operand operand) {
    writer_load(decoder->writer, false, place_of(decoder, OPERAND_INT, operand));
}

static Decoder begin_function(Writer *writer, uint32_t index) {
    const Function *function = &writer->cells->program->functions[index];
    Decoder decoder = {.writer = writer,
                       .program = writer->cells->program,
                       .function = index,
                       .next = function->code,
                       .end = function->code + function->length};
    decoder.registers.integers = writer_reserve(writer, POOL_WORDS, function->int_registers);
    decoder.registers.sets = reserve_sets(&decoder, function->set_registers);
    return decoder;
}

/* Returns whether the `if` just read is short, has no `else`, and ends by returning or with a fault.
 * Such a block is seldom run, and setting it aside lets a sequence carry on past its test. */
static bool is_early_exit(const Decoder *decoder) {
    uint32_t depth = 0;
    for (const Instruction *next = decoder->next; next - decoder->next < LONGEST_ASIDE; next++) {
        if (!depth && (next->opcode == OP_END || next->opcode == OP_ELSE))
            return next->opcode == OP_END && (next[-1].opcode == OP_RETURN || next[-1].opcode == OP_FAULT);
        depth += opcode_info(next->opcode)->effect == EFFECT_BLOCK;
        depth -= next->opcode == OP_END;
    }
    return false;
}

static void write_aside(Decoder *decoder) {
    Writer *writer = decoder->writer;
    Label start = writer_label(writer);
    Label end = writer_label(writer);
    writer_jump(writer, ACTION_JUMP_IF, 0, &start);
    const Knowledge passing = writer->known;
    writer->is_aside = true;
    writer_land(writer, &start);
    write_block(decoder);
    writer_jump(writer, ACTION_JUMP, 0, &end);
    writer->is_aside = false;
    writer->known = passing;
    writer_land(writer, &end);
}

static void write_if(Decoder *decoder, const Instruction *opener) {
    Writer *writer = decoder->writer;
    load_integer(decoder, opener->operands[0]);
    if (!writer->is_plain && !writer->is_aside && is_early_exit(decoder)) {
        write_aside(decoder);
        return;
    }
    Label otherwise = writer_label(writer);
    writer_jump(writer, ACTION_JUMP_UNLESS, 0, &otherwise);
    write_block(decoder);
    if (decoder->next[-1].opcode != OP_ELSE) {
        writer_land(writer, &otherwise);
        return;
    }
    Label end = writer_label(writer);
    writer_jump(writer, ACTION_JUMP, 0, &end);
    writer_land(writer, &otherwise);
    write_block(decoder);
    writer_land(writer, &end);
}

/* Each round of a loop begins with its variable in the accumulator. */
static void write_round(Decoder *decoder, const Instruction *opener, Label *exit) {
    Label *outer_exit = decoder->loop_exit;
    decoder->loop_exit = exit;
    const uint32_t toll = toll_of_round(&decoder->program->functions[decoder->function], opener);
    if (toll)
        writer_jump(decoder->writer, ACTION_PAY, toll, exit);
    writer_store(decoder->writer, false, place_of(decoder, OPERAND_INT, opener->result));
    write_block(decoder);
    decoder->loop_exit = outer_exit;
}

static void write_for(Decoder *decoder, const Instruction *opener, Label *head, Label *exit) {
    Writer *writer = decoder->writer;
    Place limit = place_of(decoder, OPERAND_INT, opener->operands[1]);
    if (!operand_is_constant(opener->operands[1])) {
        const Place kept = writer_reserve(writer, POOL_WORDS, 1);
        writer_copy(writer, false, kept, limit);
        limit = kept;
    }
    load_integer(decoder, opener->operands[0]);
    writer_jump(writer, ACTION_JUMP_ABOVE, limit, exit);
    writer_land_loop(writer, head);
    write_round(decoder, opener, exit);
    load_integer(decoder, opener->result);
    writer_jump(writer, ACTION_NEXT, limit, head);
}

static void write_each(Decoder *decoder, const Instruction *opener, Label *head, Label *exit) {
    Writer *writer = decoder->writer;
    const Place rest = reserve_sets(decoder, 1);
    writer_load(writer, false, place_of(decoder, OPERAND_SET, opener->operands[0]));
    writer_jump(writer, ACTION_JUMP_UNLESS, 0, exit);
    writer_land_loop(writer, head);
    writer_add(writer, ACTION_TAKE_FIRST, rest, 0);
    write_round(decoder, opener, exit);
    writer_load(writer, false, rest);
    writer_jump(writer, ACTION_JUMP_IF, 0, head);
}

static void write_wide_each(Decoder *decoder, const Instruction *opener, Label *head, Label *exit) {
    Writer *writer = decoder->writer;
    const Place members = reserve_sets(decoder, 1);
    writer_copy(writer, true, members, place_of(decoder, OPERAND_SET, opener->operands[0]));
    writer_load(writer, false, writer->cells->nowhere);
    writer_jump(writer, ACTION_WIDE_NEXT, members, head);
    writer_jump(writer, ACTION_JUMP, 0, exit);
    writer_land_loop(writer, head);
    write_round(decoder, opener, exit);
    load_integer(decoder, opener->result);
    writer_jump(writer, ACTION_WIDE_NEXT, members, head);
}

static void write_loop(Decoder *decoder, const Instruction *opener) {
    Label head = writer_label(decoder->writer);
    Label exit = writer_label(decoder->writer);
    if (opener->opcode == OP_FOR)
        write_for(decoder, opener, &head, &exit);
    else if (has_wide_sets(decoder))
        write_wide_each(decoder, opener, &head, &exit);
    else
        write_each(decoder, opener, &head, &exit);
    writer_land(decoder->writer, &exit);
}

static void write_trial(Decoder *decoder) {
    Writer *writer = decoder->writer;
    const Place saved = writer_reserve(writer, POOL_STATES, 1);
    writer_add(writer, ACTION_SAVE, saved, 0);
    write_block(decoder);
    writer_add(writer, ACTION_RESTORE, saved, 0);
    writer_forget_state(writer);
}

static bool is_worth_inlining(const Decoder *decoder, const Function *callee) {
    const Writer *writer = decoder->writer;
    return !writer->is_plain && !writer->is_aside && !callee->is_recursive &&
           callee->length <= LONGEST_INLINED &&
           callee->int_registers + callee->set_registers <= 2 * LONGEST_INLINED &&
           decoder->depth < DEEPEST_INLINING && writer->script->list.count < INLINING_LIMIT;
}

static void write_leaving(const Decoder *decoder) {
    if (decoder->returned)
        writer_jump(decoder->writer, ACTION_JUMP, 0, decoder->returned);
    else
        writer_add(decoder->writer, ACTION_RETURN, decoder->function, 0);
}

static void write_function(Decoder *decoder) {
    Writer *writer = decoder->writer;
    const uint32_t toll = toll_of_call(&decoder->program->functions[decoder->function]);
    if (!toll) {
        write_block(decoder);
        return;
    }
    Label refused = writer_label(writer);
    writer_jump(writer, ACTION_PAY, toll, &refused);
    write_block(decoder);
    writer_land(writer, &refused);
    writer_load(writer, false, writer->cells->zero);
    write_leaving(decoder);
}

static void write_in_place(const Decoder *caller, const Instruction *call) {
    Writer *writer = caller->writer;
    Label returned = writer_label(writer);
    Decoder callee = begin_function(writer, call->operands[0]);
    callee.depth = caller->depth + 1;
    callee.returned = &returned;
    for (uint32_t i = 0; i < ARGUMENT_COUNT; i++)
        writer_copy(writer, false, callee.registers.integers + i,
                    place_of(caller, OPERAND_INT, call->operands[1 + i]));
    write_function(&callee);
    writer_land(writer, &returned);
}

static void write_call(const Decoder *decoder, const Instruction *call) {
    Writer *writer = decoder->writer;
    if (is_worth_inlining(decoder, &decoder->program->functions[call->operands[0]])) {
        write_in_place(decoder, call);
    } else {
        load_integer(decoder, call->operands[1]);
        writer_add(writer, ACTION_CALL, call->operands[0], place_of(decoder, OPERAND_INT, call->operands[2]));
        writer_forget_state(writer);
    }
    writer_store(writer, false, place_of(decoder, OPERAND_INT, call->result));
}

static void write_return(const Decoder *decoder, const Instruction *instruction) {
    load_integer(decoder, instruction->operands[0]);
    write_leaving(decoder);
}

static void write_instruction(Decoder *decoder, const Instruction *instruction) {
    switch (instruction->opcode) {
    case OP_IF: write_if(decoder, instruction); break;
    case OP_FOR:
    case OP_EACH: write_loop(decoder, instruction); break;
    case OP_TRIAL: write_trial(decoder); break;
    case OP_CALL: write_call(decoder, instruction); break;
    case OP_RETURN: write_return(decoder, instruction); break;
    case OP_BREAK_IF:
        load_integer(decoder, instruction->operands[0]);
        writer_jump(decoder->writer, ACTION_JUMP_IF, 0, decoder->loop_exit);
        break;
    default: write_operation(decoder->writer, &decoder->registers, instruction); break;
    }
}

/* Reads up to and including the block's `else` or `end`, or to the end of the function. */
static void write_block(Decoder *decoder) {
    uint32_t pool_tops[POOL_COUNT];
    memcpy(pool_tops, decoder->writer->pool_tops, sizeof pool_tops);
    while (decoder->next < decoder->end) {
        const Instruction *instruction = decoder->next++;
        if (instruction->opcode == OP_END || instruction->opcode == OP_ELSE)
            return;
        write_instruction(decoder, instruction);
        memcpy(decoder->writer->pool_tops, pool_tops, sizeof pool_tops);
    }
}

bool script_decode(Script *script, Cells *cells, uint32_t function, bool is_plain) {
    Writer writer = writer_begin(script, cells, is_plain);
    Decoder decoder = begin_function(&writer, function);
    write_function(&decoder);
    return writer_finish(&writer);
}
