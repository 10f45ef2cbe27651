#include "runtime/interpreter/operation.h"

/* An instruction with its operands as places. */
typedef struct {
    const Instruction *instruction;
    const Program *program;
    bool is_wide; /* the program's sets are */
    Place result, a, b, c;
} Operation;

/* The actions of an opcode with two operands: with the left one in the accumulator, and with the right.
 * They are 0 where there is none. */
typedef struct {
    Action forward, reverse;
} Binary;

static const Binary WORD_BINARIES[OPCODE_COUNT] = {
    [OP_ADD] = {ACTION_ADD, ACTION_ADD},
    [OP_SUBTRACT] = {ACTION_SUBTRACT, 0},
    [OP_MULTIPLY] = {ACTION_MULTIPLY, ACTION_MULTIPLY},
    [OP_DIVIDE] = {ACTION_DIVIDE, 0},
    [OP_REMAINDER] = {ACTION_REMAINDER, 0},
    [OP_MINIMUM] = {ACTION_MINIMUM, ACTION_MINIMUM},
    [OP_MAXIMUM] = {ACTION_MAXIMUM, ACTION_MAXIMUM},
    [OP_AND] = {ACTION_AND, ACTION_AND},
    [OP_OR] = {ACTION_OR, ACTION_OR},
    [OP_XOR] = {ACTION_XOR, ACTION_XOR},
    [OP_SHIFT_RIGHT] = {ACTION_SHIFT_RIGHT, 0},
    [OP_EQUAL] = {ACTION_EQUAL, ACTION_EQUAL},
    [OP_LESS] = {ACTION_LESS, ACTION_REVERSE_LESS},
    [OP_GATHER] = {ACTION_EXTRACT, 0},
    [OP_BELOW] = {ACTION_BELOW, 0},
    [OP_UNION] = {ACTION_OR, ACTION_OR},
    [OP_INTERSECT] = {ACTION_AND, ACTION_AND},
    [OP_DIFFERENCE] = {ACTION_WITHOUT, ACTION_REVERSE_WITHOUT},
    [OP_SET_EQUAL] = {ACTION_EQUAL, ACTION_EQUAL},
    [OP_HAS] = {ACTION_HAS, ACTION_REVERSE_HAS},
    [OP_NTH] = {ACTION_NTH, ACTION_REVERSE_NTH},
    [OP_PICK] = {ACTION_PICK, ACTION_REVERSE_PICK},
    [OP_EXTRACT] = {ACTION_EXTRACT, 0},
};

Place operand_place(Writer *writer, const Registers *registers, OperandType type, Operand operand) {
    if (type != OPERAND_INT && type != OPERAND_SET && type != OPERAND_FIXED)
        return operand;
    if (!operand_is_constant(operand))
        return (type == OPERAND_SET ? registers->sets : registers->integers) + operand;
    const uint32_t cell = cells_constant(writer->cells, type, operand);
    writer->has_failed |= !cell;
    return cell;
}

static bool is_zero(const Writer *writer, Place place) {
    return writer_source(writer, place) == writer->cells->zero;
}

/* Returns the second operand, which must be an integer constant. */
static int64_t fixed_operand(const Operation *operation) {
    return operation->program->integers[operand_index(operation->instruction->operands[1])];
}

/* Adds a step that uses the word accumulator, with the value of `place` in it. */
static void apply(Writer *writer, Place place, Action action, uint32_t a, uint32_t b) {
    writer_load(writer, false, place);
    writer_add(writer, action, a, b);
}

static void write_binary(Writer *writer, const Operation *operation, bool is_wide, Binary binary) {
    if (binary.reverse && writer_holds(writer, is_wide, operation->b)) {
        writer_add(writer, binary.reverse, operation->a, 0);
    } else {
        writer_load(writer, is_wide, operation->a);
        writer_add(writer, binary.forward, operation->b, 0);
    }
}

static void write_shift(Writer *writer, const Operation *operation) {
    const int64_t distance = fixed_operand(operation);
    const bool is_down = distance < 0;
    const uint64_t length = is_down ? -(uint64_t)distance : (uint64_t)distance;
    if (length / WORD_BITS >= operation->program->board.words) {
        writer_load(writer, operation->is_wide, writer->cells->zero);
    } else if (!operation->is_wide) {
        apply(writer, operation->a, ACTION_SHIFT, is_down ? 0 : length, is_down ? length : 0);
    } else {
        writer_load(writer, true, operation->a);
        if (length / WORD_BITS)
            writer_add(writer, ACTION_WIDE_SLIDE, is_down, length / WORD_BITS);
        if (length % WORD_BITS)
            writer_add(writer, ACTION_WIDE_SHIFT, is_down, length % WORD_BITS);
    }
}

static void write_wide_equal(Writer *writer, const Operation *operation) {
    if (is_zero(writer, operation->b))
        writer_load(writer, true, operation->a);
    else
        write_binary(writer, operation, true, (Binary){ACTION_WIDE_XOR, ACTION_WIDE_XOR});
    writer_add(writer, ACTION_WIDE_ANY, 0, 0);
    writer_add(writer, ACTION_NOT, 0, 0);
}

/* These two leave any result in an accumulator, or return false if the opcode is not theirs. */
static bool write_on_wide_sets(Writer *writer, const Operation *operation) {
    const Place a = operation->a;
    const Place b = operation->b;
    switch (operation->instruction->opcode) {
    case OP_UNION: write_binary(writer, operation, true, (Binary){ACTION_WIDE_OR, ACTION_WIDE_OR}); break;
    case OP_INTERSECT:
        write_binary(writer, operation, true, (Binary){ACTION_WIDE_AND, ACTION_WIDE_AND});
        break;
    case OP_DIFFERENCE:
        write_binary(writer, operation, true, (Binary){ACTION_WIDE_WITHOUT, ACTION_WIDE_REVERSE_WITHOUT});
        break;
    case OP_SHIFT: write_shift(writer, operation); break;
    case OP_SET_EQUAL: write_wide_equal(writer, operation); break;
    case OP_SET_SELECT: apply(writer, a, ACTION_WIDE_SELECT, b, operation->c); break;
    case OP_SINGLE: apply(writer, a, ACTION_WIDE_SINGLE, 0, 0); break;
    case OP_ROW: apply(writer, b, ACTION_WIDE_ROW, a, 0); break;
    case OP_IMAGE: writer_add(writer, ACTION_WIDE_IMAGE, a, b); break;
    case OP_COUNT: writer_add(writer, ACTION_WIDE_COUNT, a, 0); break;
    case OP_FIRST: writer_add(writer, ACTION_WIDE_FIRST, a, 0); break;
    case OP_HAS: apply(writer, b, ACTION_WIDE_HAS, a, 0); break;
    case OP_NTH: apply(writer, b, ACTION_WIDE_NTH, a, 0); break;
    case OP_EMIT_GROUP: apply(writer, b, ACTION_WIDE_EMIT_GROUP, a, operation->c); break;
    case OP_EXTRACT: writer_add(writer, ACTION_WIDE_EXTRACT, a, b); break;
    case OP_PICK:
        apply(writer, b, ACTION_WIDE_NTH, a, 0);
        writer_add(writer, ACTION_WIDE_SINGLE, 0, 0);
        break;
    case OP_ANY:
        writer_load(writer, true, a);
        writer_add(writer, ACTION_WIDE_ANY, 0, 0);
        break;
    default: return false;
    }
    return true;
}

static bool write_word_binary(Writer *writer, const Operation *operation) {
    const Opcode opcode = operation->instruction->opcode;
    const Binary binary = WORD_BINARIES[opcode];
    if (!binary.forward)
        return false;
    if (binary.forward == ACTION_EQUAL && is_zero(writer, operation->b))
        apply(writer, operation->a, ACTION_NOT, 0, 0);
    else if (opcode == OP_SHIFT_RIGHT && operand_is_constant(operation->instruction->operands[1]))
        apply(writer, operation->a, ACTION_SHIFT, 0, (uint64_t)fixed_operand(operation) % WORD_BITS);
    else
        write_binary(writer, operation, false, binary);
    return true;
}

static bool write_on_words(Writer *writer, const Operation *operation) {
    const Place a = operation->a;
    const Place b = operation->b;
    switch (operation->instruction->opcode) {
    case OP_SHIFT: write_shift(writer, operation); break;
    case OP_SELECT:
    case OP_SET_SELECT: apply(writer, a, ACTION_SELECT, b, operation->c); break;
    case OP_LOOKUP:
    case OP_ROW: apply(writer, b, ACTION_LOOKUP, a, 0); break;
    case OP_IMAGE: apply(writer, b, ACTION_IMAGE, a, 0); break;
    case OP_SINGLE: apply(writer, a, ACTION_SINGLE, 0, 0); break;
    case OP_COUNT: apply(writer, a, ACTION_COUNT, 0, 0); break;
    case OP_ANY: apply(writer, a, ACTION_ANY, 0, 0); break;
    case OP_FIRST: apply(writer, a, ACTION_FIRST, 0, 0); break;
    case OP_EMIT: apply(writer, a, ACTION_EMIT, 0, 0); break;
    case OP_EMIT_GROUP: apply(writer, a, ACTION_EMIT_GROUP, b, operation->c); break;
    case OP_RANDOM: apply(writer, a, ACTION_RANDOM, 0, 0); break;
    case OP_DRAW: apply(writer, a, ACTION_DRAW, 0, 0); break;
    case OP_LISTED: apply(writer, a, ACTION_LISTED, 0, 0); break;
    case OP_FAULTED: writer_add(writer, ACTION_FAULTED, 0, 0); break;
    case OP_SEEN: writer_add(writer, ACTION_SEEN, 0, 0); break;
    case OP_REMEMBER: writer_add(writer, ACTION_REMEMBER, 0, 0); break;
    default: return write_word_binary(writer, operation);
    }
    return true;
}

static void write_by_definition(Writer *writer, const Operation *operation) {
    const Opcode opcode = operation->instruction->opcode;
    const OpcodeInfo *info = opcode_info(opcode);
    const Place operands[OPERAND_COUNT] = {operation->a, operation->b, operation->c};
    for (int i = 0; i < OPERAND_COUNT; i++) {
        const OperandType type = info->operands[i];
        const bool is_cell = type == OPERAND_INT || type == OPERAND_SET || type == OPERAND_FIXED;
        writer_add(writer, is_cell ? ACTION_OPERAND : ACTION_INDEX, operands[i], 0);
    }
    writer_add(writer, ACTION_PERFORM, opcode,
               info->result == OPERAND_NONE ? writer->cells->sink : operation->result);
}

/* Returns whether an access is to an element that is known and exists, and if so gives its address. */
static bool find_address(const Operation *operation, const Field *field, uint32_t *address) {
    if (!operand_is_constant(operation->instruction->operands[1]) ||
        (uint64_t)fixed_operand(operation) >= field->length)
        return false;
    *address = field->offset + (uint32_t)fixed_operand(operation) * field->size;
    return true;
}

/* Returns how far the action for this field comes after the one for bytes. */
static uint32_t size_rank(const Field *field) {
    return field->size > sizeof(Word) ? ACTION_WIDE_GET - ACTION_GET_8 : (uint32_t)__builtin_ctz(field->size);
}

static void write_load(Writer *writer, const Operation *operation) {
    const Field *field = &operation->program->fields[operation->a];
    const bool is_wide = field->size > sizeof(Word);
    uint32_t address = 0;
    const bool is_fixed = find_address(operation, field, &address);
    if (is_fixed && field->size >= sizeof(Word)) {
        writer_copy(writer, is_wide, operation->result, address / sizeof(Word));
        return;
    }
    if (is_fixed && field->size == 1) {
        writer_add(writer, ACTION_LOAD_BYTE, address, 0);
    } else {
        apply(writer, operation->b, ACTION_ELEMENT, operation->a, writer->cells->zero * sizeof(Word));
        writer_add(writer, ACTION_GET_8 + size_rank(field), 0, 0);
    }
    writer_store(writer, is_wide, operation->result);
}

static void write_store(Writer *writer, const Operation *operation) {
    const Field *field = &operation->program->fields[operation->a];
    uint32_t address = 0;
    const bool is_fixed = find_address(operation, field, &address);
    if (is_fixed && field->size >= sizeof(Word)) {
        writer_copy(writer, field->size > sizeof(Word), address / sizeof(Word), operation->c);
    } else if (is_fixed && field->size == 1) {
        apply(writer, operation->c, ACTION_STORE_BYTE, address, 0);
    } else {
        apply(writer, operation->b, ACTION_ELEMENT, operation->a, writer->cells->sink * sizeof(Word));
        writer_add(writer, ACTION_PUT_8 + size_rank(field), operation->c, 0);
        if (field->size >= sizeof(Word))
            writer_forget_state(writer);
    }
}

void write_operation(Writer *writer, const Registers *registers, const Instruction *instruction) {
    const Opcode opcode = instruction->opcode;
    const OpcodeInfo *info = opcode_info(opcode);
    Operation operation = {.instruction = instruction, .program = writer->cells->program};
    operation.is_wide = operation.program->board.words > 1;
    operation.result = operand_place(writer, registers, info->result, instruction->result);
    operation.a = operand_place(writer, registers, info->operands[0], instruction->operands[0]);
    operation.b = operand_place(writer, registers, info->operands[1], instruction->operands[1]);
    operation.c = operand_place(writer, registers, info->operands[2], instruction->operands[2]);
    const bool gives_wide = operation.is_wide && info->result == OPERAND_SET;

    if (opcode == OP_COPY || opcode == OP_SET_COPY)
        writer_copy(writer, gives_wide, operation.result, operation.a);
    else if (opcode == OP_LOAD || opcode == OP_SET_LOAD)
        write_load(writer, &operation);
    else if (opcode == OP_STORE || opcode == OP_SET_STORE)
        write_store(writer, &operation);
    else if (!(operation.is_wide && write_on_wide_sets(writer, &operation)) &&
             !write_on_words(writer, &operation))
        write_by_definition(writer, &operation);
    else if (info->result != OPERAND_NONE)
        writer_store(writer, gives_wide, operation.result);
}
