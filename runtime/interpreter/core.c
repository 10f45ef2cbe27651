#include "runtime/interpreter/core.h"

#include <stdlib.h>

#include "runtime/interpreter/decode.h"
#include "runtime/interpreter/host.h"
#include "runtime/interpreter/prune.h"
#include "runtime/ir/toll.h"

/* Where each pool starts among the cells, and how many cells one of its places takes. */
typedef struct {
    size_t starts[POOL_COUNT], strides[POOL_COUNT];
} Frame;

static bool add_frame(Cells *cells, const Script *script, Routine *routine, Frame *frame) {
    *frame =
        (Frame){.strides = {1, 1, cells->program->board.words, cells->program->state_size / sizeof(Word)}};
    size_t size = 0;
    for (Pool pool = POOL_WORDS; pool < POOL_COUNT; pool++) {
        frame->starts[pool] = cells->array.count + size;
        size += script->pool_sizes[pool] * frame->strides[pool];
    }
    routine->first_cell = cells_add(cells, size);
    routine->cell_count = (uint32_t)size;
    return routine->first_cell != 0;
}

static uint32_t final_operand(const Frame *frame, Role role, uint32_t operand) {
    if (role != ROLE_READ && role != ROLE_WRITTEN)
        return operand;
    const Pool pool = place_pool(operand);
    return (uint32_t)(frame->starts[pool] + place_index(operand) * frame->strides[pool]);
}

/* Drops the labels, and gives the operands their final form. */
static bool lay_out(Script *script, const Frame *frame) {
    uint32_t *positions = calloc((size_t)script->label_count + 1, sizeof *positions);
    if (!positions)
        return false;
    StepList *list = &script->list;
    uint32_t count = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        if (list->steps[i].action == ACTION_LABEL)
            positions[list->steps[i].a] = count;
        else
            list->steps[count++] = list->steps[i];
    }
    list->count = count;
    for (uint32_t i = 0; i < count; i++) {
        Step *step = &list->steps[i];
        const ActionInfo *info = &ACTION_INFO[step->action];
        step->a = final_operand(frame, info->a, step->a);
        step->b = info->b == ROLE_TARGET ? (positions[step->b] - i) * (uint32_t)sizeof(Step)
                                         : final_operand(frame, info->b, step->b);
    }
    free(positions);
    return true;
}

static bool decode(Interpreter *interpreter, uint32_t function) {
    Routine *routine = &interpreter->routines[function];
    Script script = {0};
    Frame frame;
    if (!script_decode(&script, &interpreter->cells, function, interpreter->is_plain) ||
        (!interpreter->is_plain && !script_prune(&script)) ||
        !add_frame(&interpreter->cells, &script, routine, &frame) || !lay_out(&script, &frame)) {
        free(script.list.steps);
        return false;
    }
    fuse_steps(&script.list, interpreter->variant->sequences);
    routine->steps = script.list.steps;
    routine->is_recursive = interpreter->program->functions[function].is_recursive;
    return true;
}

/* A saved frame is followed by a word for the step that called it. */
static bool push_frame(Interpreter *interpreter, const Routine *routine) {
    Word *saved = word_array_extend(&interpreter->stack, (size_t)routine->cell_count + 1);
    if (!saved)
        return false;
    set_copy(saved, &interpreter->cells.array.words[routine->first_cell], routine->cell_count);
    memcpy(saved + routine->cell_count, &routine->call, sizeof(const Step *));
    return true;
}

static void pop_frame(Interpreter *interpreter, Routine *routine) {
    interpreter->stack.count -= (size_t)routine->cell_count + 1;
    const Word *saved = interpreter->stack.words + interpreter->stack.count;
    set_copy(&interpreter->cells.array.words[routine->first_cell], saved, routine->cell_count);
    memcpy(&routine->call, saved + routine->cell_count, sizeof(const Step *));
}

bool call_prepare(Interpreter *interpreter, Machine *machine, uint32_t function) {
    Routine *routine = &interpreter->routines[function];
    /* The function's own toll does not cover the room for its trials and for what is written in place. */
    if (routine->open_count && !toll_pay(machine, routine->cell_count))
        return false;
    /* A loop of calls must not decode in vain for each. */
    if (!routine->steps && machine->fault == FAULT_MEMORY)
        return false;
    const bool has_memory = routine->open_count ? push_frame(interpreter, routine)
                                                : routine->steps || decode(interpreter, function);
    if (!has_memory) {
        host_fault(machine, FAULT_MEMORY, 0);
        return false;
    }
    if (!routine->is_recursive || host_open_recursion(machine))
        return true;
    if (routine->open_count)
        pop_frame(interpreter, routine);
    return false;
}

void call_unwind(Interpreter *interpreter, Machine *machine, Routine *routine) {
    machine->recursion -= routine->is_recursive;
    if (routine->open_count)
        pop_frame(interpreter, routine);
}

static Datum datum_of(const Interpreter *interpreter, OperandType type, uint32_t operand) {
    const Word *cells = interpreter->cells.array.words;
    switch (type) {
    case OPERAND_INT:
    case OPERAND_FIXED: return (Datum){.integer = (int64_t)cells[operand]};
    case OPERAND_SET: return (Datum){.set = &cells[operand]};
    case OPERAND_INT_TABLE:
    case OPERAND_SET_TABLE: return (Datum){.table = &interpreter->program->tables[operand]};
    default: return (Datum){.integer = operand};
    }
}

void perform_by_definition(Interpreter *interpreter, Machine *machine, const Step *step) {
    const Program *program = interpreter->program;
    const Opcode opcode = (Opcode)step->a;
    const OpcodeInfo *info = opcode_info(opcode);
    Datum operands[OPERAND_COUNT];
    for (int i = 0; i < OPERAND_COUNT; i++)
        operands[i] = datum_of(interpreter, info->operands[i], step[i - OPERAND_COUNT].a);

    /* The result goes by way of the accumulator, since its place may be an operand's source. */
    Word *cells = interpreter->cells.array.words;
    Word *set = interpreter->accumulator;
    int64_t integer = 0;
    if (info->effect != EFFECT_PURE)
        integer = host_perform(program, machine, (const State *)cells, opcode, operands, set);
    else if (info->result == OPERAND_SET)
        meaning_of_set(opcode, set, operands, program->board.words);
    else
        integer = meaning_of_integer(opcode, operands, program->board.words);
    if (info->result == OPERAND_SET)
        set_copy(&cells[step->b], set, program->board.words);
    else
        cells[step->b] = (Word)integer;
}
