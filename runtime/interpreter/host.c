#include "runtime/interpreter/host.h"

void host_fault(Machine *machine, int64_t fault, int64_t value) {
    if (machine->fault != FAULT_NONE)
        return;
    machine->fault = fault;
    machine->fault_value = value;
}

bool host_open_recursion(Machine *machine) {
    if (machine->recursion >= MAX_RECURSION)
        host_fault(machine, FAULT_RECURSION, 0);
    if (machine->fault != FAULT_NONE)
        return false;
    machine->recursion++;
    return true;
}

static void emit_group(Machine *machine, const Datum *operands, uint32_t words) {
    SET_FOR_EACH (point, operands[0].set, words)
        host_emit(machine,
                  (Move)((uint64_t)operands[1].integer + (uint64_t)operands[2].integer * (uint64_t)point));
}

static void fill_pool(Machine *machine, const Word *set, uint32_t words) {
    if (machine->pool_size < (int64_t)words * WORD_BITS)
        return;
    Point *next = machine->pool;
    SET_FOR_EACH (point, set, words)
        *next++ = point;
}

static void input(const Machine *machine, int64_t number, Word *result, uint32_t words) {
    if ((uint64_t)number < INPUT_COUNT && machine->inputs[number])
        set_copy(result, machine->inputs[number], words);
    else
        set_clear(result, words);
}

static void say(const Program *program, Opcode opcode, int64_t value, Text *said) {
    if (opcode == OP_SAY_TEXT)
        text_add(said, program->notes[value].text);
    else if (opcode == OP_SAY_NUMBER)
        text_format(said, "%lld", (long long)value);
    else
        board_write_point(&program->board, value, said);
}

int64_t host_perform(const Program *program, Machine *machine, const State *state, Opcode opcode,
                     const Datum *operands, Word *set_result) {
    const uint32_t words = program->board.words;
    const Datum a = operands[0];
    switch (opcode) {
    case OP_RANDOM: return random_below(&machine->random, (uint32_t)a.integer);
    case OP_FAULTED: return machine->fault != FAULT_NONE;
    case OP_SEEN: return machine->seen ? machine->seen(machine, state) : 0;
    case OP_LISTED: return host_listed(machine, a.integer);
    case OP_DRAW: return host_draw(machine, a.integer);
    case OP_POOL: fill_pool(machine, a.set, words); break;
    case OP_EMIT: host_emit(machine, a.integer); break;
    case OP_EMIT_GROUP: emit_group(machine, operands, words); break;
    case OP_FAULT: host_fault(machine, FAULT_NOTE + a.integer, operands[1].integer); break;
    case OP_INPUT: input(machine, a.integer, set_result, words); break;
    case OP_REMEMBER:
        if (machine->remember)
            machine->remember(machine, state);
        break;
    case OP_OUTPUT:
        if (machine->output)
            set_union(machine->output, machine->output, a.set, words);
        break;
    case OP_SAY_TEXT:
    case OP_SAY_NUMBER:
    case OP_SAY_POINT:
        if (machine->said && machine->said->length - machine->said_before < LONGEST_SAID)
            say(program, opcode, a.integer, machine->said);
        break;
    default: break;
    }
    return 0;
}
