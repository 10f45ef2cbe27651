#include "runtime/interpreter/decode.h"

#include <stdlib.h>

enum { MAX_CELLS = 1 << 30 };

typedef struct {
    uint32_t opener;     /* the step that will jump to the block's end, or its SAVE */
    uint32_t last_break; /* 0 if none; until the loop ends, each break's `extra` is the one before */
    uint32_t first_free_cell;
    Opcode opcode;
} OpenBlock;

typedef struct {
    const Program *program;
    const Function *function;
    uint32_t words;
    Step *steps;
    uint32_t step_count;
    uint32_t *integer_cells, *set_cells; /* of each constant of the program; 0 until it is used */
    uint32_t free_cell;
    size_t cell_count;
    OpenBlock blocks[MAX_BLOCK_DEPTH];
    uint32_t depth;
} Decoder;

/* The action of each opcode that needs no more than its cells: with sets of one word, and of more. */
static const struct {
    Action narrow, wide;
} PLAIN_ACTIONS[OPCODE_COUNT] = {
#define SAME(name) [OP_##name] = {ACTION_##name, ACTION_##name}
    SAME(COPY),
    SAME(ADD),
    SAME(SUBTRACT),
    SAME(MULTIPLY),
    SAME(DIVIDE),
    SAME(REMAINDER),
    SAME(MINIMUM),
    SAME(MAXIMUM),
    SAME(AND),
    SAME(OR),
    SAME(XOR),
    SAME(SHIFT_RIGHT),
    SAME(EQUAL),
    SAME(LESS),
    SAME(BELOW),
    SAME(SELECT),
    SAME(LOOKUP),
    SAME(FOR),
    SAME(CALL),
    SAME(RETURN),
    SAME(EMIT),
#undef SAME
    [OP_SET_COPY] = {ACTION_COPY, ACTION_WIDE_COPY},
    [OP_UNION] = {ACTION_OR, ACTION_WIDE_UNION},
    [OP_INTERSECT] = {ACTION_AND, ACTION_WIDE_INTERSECT},
    [OP_DIFFERENCE] = {ACTION_DIFFERENCE, ACTION_WIDE_DIFFERENCE},
    [OP_SHIFT] = {ACTION_WIDE_SHIFT, ACTION_WIDE_SHIFT},
    [OP_SET_SELECT] = {ACTION_SELECT, ACTION_WIDE_SELECT},
    [OP_SINGLE] = {ACTION_SINGLE, ACTION_WIDE_SINGLE},
    [OP_ROW] = {ACTION_LOOKUP, ACTION_WIDE_ROW},
    [OP_IMAGE] = {ACTION_IMAGE, ACTION_WIDE_IMAGE},
    [OP_COUNT] = {ACTION_COUNT, ACTION_WIDE_COUNT},
    [OP_ANY] = {ACTION_ANY, ACTION_WIDE_ANY},
    [OP_SET_EQUAL] = {ACTION_EQUAL, ACTION_WIDE_EQUAL},
    [OP_HAS] = {ACTION_HAS, ACTION_WIDE_HAS},
    [OP_FIRST] = {ACTION_FIRST, ACTION_WIDE_FIRST},
    [OP_NTH] = {ACTION_WIDE_NTH, ACTION_WIDE_NTH},
    [OP_EXTRACT] = {ACTION_WIDE_EXTRACT, ACTION_WIDE_EXTRACT},
    [OP_PICK] = {ACTION_WIDE_PICK, ACTION_WIDE_PICK},
    [OP_IF] = {ACTION_JUMP_UNLESS, ACTION_JUMP_UNLESS},
    [OP_ELSE] = {ACTION_JUMP, ACTION_JUMP},
    [OP_EACH] = {ACTION_EACH, ACTION_WIDE_EACH},
    [OP_TRIAL] = {ACTION_SAVE, ACTION_SAVE},
    [OP_BREAK_IF] = {ACTION_JUMP_IF, ACTION_JUMP_IF},
    [OP_EMIT_GROUP] = {ACTION_EMIT_GROUP, ACTION_HOST},
};

static uint32_t cells_kept_by(const Decoder *decoder, Opcode opcode) {
    switch (opcode) {
    case OP_FOR: return 1;
    case OP_EACH: return decoder->words;
    case OP_TRIAL: return decoder->program->state_size / sizeof(Word);
    default: return 0;
    }
}

static size_t most_cells_kept(const Decoder *decoder) {
    size_t kept[MAX_BLOCK_DEPTH + 1] = {0};
    size_t depth = 0;
    size_t most = 0;
    for (uint32_t i = 0; i < decoder->function->length; i++) {
        const Opcode opcode = decoder->function->code[i].opcode;
        if (opcode_info(opcode)->effect == EFFECT_BLOCK) {
            kept[depth + 1] = kept[depth] + cells_kept_by(decoder, opcode);
            depth++;
            most = kept[depth] > most ? kept[depth] : most;
        } else if (opcode == OP_END && depth) {
            depth--;
        }
    }
    return most;
}

static uint32_t constant_cell(Decoder *decoder, uint32_t *cell, uint32_t size) {
    if (!*cell) {
        *cell = (uint32_t)decoder->cell_count;
        decoder->cell_count += size;
    }
    return *cell;
}

static uint32_t resolve(Decoder *decoder, OperandType type, Operand operand) {
    const uint32_t index = operand_index(operand);
    if (operand_is_constant(operand))
        return type == OPERAND_SET ? constant_cell(decoder, &decoder->set_cells[index], decoder->words)
                                   : constant_cell(decoder, &decoder->integer_cells[index], 1);
    return type == OPERAND_SET ? decoder->function->int_registers + index * decoder->words : index;
}

static int64_t integer_constant(const Decoder *decoder, Operand operand) {
    return decoder->program->integers[operand_index(operand)];
}

static void decode_shift(const Decoder *decoder, const Instruction *instruction, Step *step) {
    const int64_t distance = integer_constant(decoder, instruction->operands[1]);
    if (decoder->words > 1 || distance <= -WORD_BITS || distance >= WORD_BITS)
        return;
    step->action = distance < 0 ? ACTION_SHIFT_DOWN : ACTION_SHIFT_UP;
    step->extra = (uint32_t)llabs(distance);
}

static Action access_action(uint32_t size, bool is_load) {
    switch (size) {
    case sizeof(int8_t): return is_load ? ACTION_LOAD_8 : ACTION_STORE_8;
    case sizeof(int16_t): return is_load ? ACTION_LOAD_16 : ACTION_STORE_16;
    case sizeof(int32_t): return is_load ? ACTION_LOAD_32 : ACTION_STORE_32;
    case sizeof(int64_t): return is_load ? ACTION_LOAD_64 : ACTION_STORE_64;
    default: return is_load ? ACTION_WIDE_LOAD : ACTION_WIDE_STORE;
    }
}

static void decode_access(const Decoder *decoder, const Instruction *instruction, bool is_load, Step *step) {
    const Field *field = &decoder->program->fields[instruction->operands[0]];
    step->action = access_action(field->size, is_load);
    step->a = field->offset;
    step->extra = field->length;
    if (field->size != sizeof(Word) || !operand_is_constant(instruction->operands[1]))
        return;
    const int64_t element = integer_constant(decoder, instruction->operands[1]);
    if ((uint64_t)element < field->length) {
        step->action = is_load ? ACTION_LOAD_WORD : ACTION_STORE_WORD;
        step->a += (uint32_t)element * field->size;
    }
}

static bool is_loop(const OpenBlock *block) {
    return block->opcode == OP_FOR || block->opcode == OP_EACH;
}

static void land_here(Decoder *decoder, uint32_t jump) {
    decoder->steps[jump].extra = decoder->step_count - jump;
}

static void open_block(Decoder *decoder, Opcode opcode, uint32_t opener) {
    decoder->blocks[decoder->depth++] =
        (OpenBlock){.opener = opener, .first_free_cell = decoder->free_cell, .opcode = opcode};
    decoder->steps[opener].c = decoder->free_cell;
    decoder->free_cell += cells_kept_by(decoder, opcode);
}

static void begin_else(Decoder *decoder, uint32_t jump) {
    OpenBlock *block = &decoder->blocks[decoder->depth - 1];
    land_here(decoder, block->opener);
    block->opener = jump;
}

static void add_break(Decoder *decoder, uint32_t jump) {
    OpenBlock *loop = &decoder->blocks[decoder->depth - 1];
    while (!is_loop(loop))
        loop--;
    decoder->steps[jump].extra = loop->last_break;
    loop->last_break = jump;
}

static Action closing_action(Action opening) {
    switch (opening) {
    case ACTION_FOR: return ACTION_FOR_NEXT;
    case ACTION_EACH: return ACTION_EACH_NEXT;
    case ACTION_WIDE_EACH: return ACTION_WIDE_EACH_NEXT;
    default: return ACTION_RESTORE;
    }
}

static void close_block(Decoder *decoder) {
    const OpenBlock *block = &decoder->blocks[--decoder->depth];
    if (block->opcode != OP_IF) {
        Step closing = decoder->steps[block->opener];
        closing.action = closing_action(closing.action);
        closing.extra = decoder->step_count - block->opener - 1;
        decoder->steps[decoder->step_count++] = closing;
    }
    land_here(decoder, block->opener);
    for (uint32_t jump = block->last_break; jump;) {
        const uint32_t earlier = decoder->steps[jump].extra;
        land_here(decoder, jump);
        jump = earlier;
    }
    decoder->free_cell = block->first_free_cell;
}

static void decode_instruction(Decoder *decoder, const Instruction *instruction) {
    const Opcode opcode = instruction->opcode;
    const OpcodeInfo *info = opcode_info(opcode);
    const uint32_t index = decoder->step_count++;
    Step *step = &decoder->steps[index];
    step->action = decoder->words == 1 ? PLAIN_ACTIONS[opcode].narrow : PLAIN_ACTIONS[opcode].wide;
    step->result = resolve(decoder, info->result, instruction->result);
    step->a = resolve(decoder, info->operands[0], instruction->operands[0]);
    step->b = resolve(decoder, info->operands[1], instruction->operands[1]);
    step->c = resolve(decoder, info->operands[2], instruction->operands[2]);
    step->extra = opcode;

    if (opcode == OP_SHIFT)
        decode_shift(decoder, instruction, step);
    else if (opcode == OP_ELSE)
        begin_else(decoder, index);
    else if (opcode == OP_BREAK_IF)
        add_break(decoder, index);
    else if (info->effect == EFFECT_BLOCK)
        open_block(decoder, opcode, index);
    else if (info->effect == EFFECT_READS || info->effect == EFFECT_WRITES)
        decode_access(decoder, instruction, info->effect == EFFECT_READS, step);
    else if (info->effect >= EFFECT_HOST && opcode != OP_EMIT && opcode != OP_EMIT_GROUP)
        step->action = ACTION_HOST;
}

static bool gather_constants(const Decoder *decoder, Routine *routine, Arena *arena) {
    const Program *program = decoder->program;
    Word *constants = ARENA_ARRAY(arena, Word, routine->cell_count - routine->first_constant);
    if (!constants)
        return false;
    for (uint32_t i = 0; i < program->integer_count; i++)
        if (decoder->integer_cells[i])
            constants[decoder->integer_cells[i] - routine->first_constant] = (Word)program->integers[i];
    for (uint32_t i = 0; i < program->set_count; i++)
        if (decoder->set_cells[i])
            set_copy(&constants[decoder->set_cells[i] - routine->first_constant], program_set(program, i),
                     decoder->words);
    routine->constants = constants;
    return true;
}

static bool decode_function(Decoder *decoder, Routine *routine, Arena *arena) {
    const Function *function = decoder->function;
    decoder->free_cell = function->int_registers + function->set_registers * decoder->words;
    decoder->cell_count = routine->first_constant = decoder->free_cell + most_cells_kept(decoder);
    for (uint32_t i = 0; i < function->length; i++) {
        if (function->code[i].opcode == OP_END)
            close_block(decoder);
        else
            decode_instruction(decoder, &function->code[i]);
    }
    routine->cell_count = decoder->cell_count;
    if (routine->cell_count > MAX_CELLS || !gather_constants(decoder, routine, arena))
        return false;
    routine->steps = decoder->steps;
    return true;
}

bool routine_decode(Routine *routine, const Program *program, const Function *function, Arena *arena) {
    Step *steps = ARENA_ARRAY(arena, Step, function->length);
    uint32_t *cells = calloc((size_t)program->integer_count + program->set_count + 1, sizeof *cells);
    bool is_decoded = false;
    if (steps && cells) {
        Decoder decoder = {.program = program,
                           .function = function,
                           .words = program->board.words,
                           .steps = steps,
                           .integer_cells = cells,
                           .set_cells = cells + program->integer_count};
        is_decoded = decode_function(&decoder, routine, arena);
    }
    free(cells);
    return is_decoded;
}
