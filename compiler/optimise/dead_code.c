#include "compiler/optimise/passes.h"
#include "compiler/optimise/registers.h"

typedef struct {
    const Function *function;
    uint32_t *openers; /* by instruction: the one that opens its block, or the function's length */
    bool *is_live;     /* by instruction, and one more for the function itself */
    bool *is_needed;   /* by register */
} Liveness;

static void find_openers(Liveness *liveness) {
    const Function *function = liveness->function;
    uint32_t open = function->length;
    for (uint32_t i = 0; i < function->length; i++) {
        liveness->openers[i] = open;
        if (opens_block(&function->code[i]))
            open = i;
        else if (function->code[i].opcode == OP_END)
            open = liveness->openers[open];
    }
}

static bool is_in_live_loop(const Liveness *liveness, uint32_t place) {
    while (!opens_loop(&liveness->function->code[place]))
        place = liveness->openers[place];
    return liveness->is_live[place];
}

static bool matters(const Liveness *liveness, uint32_t place) {
    const Instruction *instruction = &liveness->function->code[place];
    const OpcodeEffect effect = opcode_info(instruction->opcode)->effect;
    if (effect == EFFECT_PURE || effect == EFFECT_READS)
        return liveness->is_needed[written_register(liveness->function, instruction)];
    if (instruction->opcode == OP_BREAK_IF)
        return is_in_live_loop(liveness, place);
    if (instruction->opcode == OP_ELSE || instruction->opcode == OP_END)
        return liveness->is_live[liveness->openers[place]];
    return effect != EFFECT_BLOCK;
}

/* Makes the instruction live, with the blocks round it. */
static void keep(Liveness *liveness, uint32_t place) {
    for (; !liveness->is_live[place]; place = liveness->openers[place]) {
        liveness->is_live[place] = true;
        for (int i = 0; i < OPERAND_COUNT; i++) {
            const uint32_t number = read_register(liveness->function, &liveness->function->code[place], i);
            if (number != NO_REGISTER)
                liveness->is_needed[number] = true;
        }
    }
}

void remove_dead_code(Function *function, Arena *scratch) {
    Liveness liveness = {function, ARENA_ARRAY(scratch, uint32_t, function->length),
                         ARENA_ARRAY(scratch, bool, function->length + 1),
                         ARENA_ARRAY(scratch, bool, register_count(function))};
    find_openers(&liveness);
    liveness.is_live[function->length] = true;
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (uint32_t place = function->length; place-- > 0;) {
            if (!liveness.is_live[place] && matters(&liveness, place)) {
                keep(&liveness, place);
                has_grown = true;
            }
        }
    }

    uint32_t length = 0;
    for (uint32_t i = 0; i < function->length; i++)
        if (liveness.is_live[i])
            function->code[length++] = function->code[i];
    function->length = length;
}
