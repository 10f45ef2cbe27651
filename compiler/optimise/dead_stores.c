#include "compiler/optimise/passes.h"
#include "compiler/optimise/registers.h"

/* Returns, for each instruction, whether it ends a trial. */
static bool *find_trial_ends(const Function *function, Arena *scratch) {
    bool *ends_trial = ARENA_ARRAY(scratch, bool, function->length);
    bool is_trial[MAX_BLOCK_DEPTH] = {false};
    uint32_t depth = 0;
    for (uint32_t i = 0; i < function->length; i++) {
        if (opens_block(&function->code[i]))
            is_trial[depth++] = function->code[i].opcode == OP_TRIAL;
        else if (function->code[i].opcode == OP_END && depth)
            ends_trial[i] = is_trial[--depth];
    }
    return ends_trial;
}

static bool writes_whole_field(const Program *program, const Instruction *store) {
    const Operand element = store->operands[1];
    return program->fields[store->operands[0]].length == 1 && operand_is_constant(element) &&
           program->integers[operand_index(element)] == 0;
}

/* Goes backwards through each stretch of straight code. */
void remove_dead_stores(const Program *program, Function *function, Arena *scratch) {
    const bool *ends_trial = find_trial_ends(function, scratch);
    bool *is_doomed = ARENA_ARRAY(scratch, bool, program->field_count);
    uint32_t first_kept = function->length;
    for (uint32_t place = function->length; place-- > 0;) {
        const Instruction instruction = function->code[place];
        const OpcodeEffect effect = opcode_info(instruction.opcode)->effect;
        if (effect == EFFECT_WRITES && is_doomed[instruction.operands[0]])
            continue;
        if (effect == EFFECT_WRITES || effect == EFFECT_READS)
            is_doomed[instruction.operands[0]] =
                effect == EFFECT_WRITES && writes_whole_field(program, &instruction);
        else if (effect != EFFECT_PURE)
            memset(is_doomed, ends_trial[place], program->field_count * sizeof *is_doomed);
        function->code[--first_kept] = instruction;
    }
    function->code += first_kept;
    function->length -= first_kept;
}
