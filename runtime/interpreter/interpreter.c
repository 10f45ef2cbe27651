#include "runtime/interpreter/interpreter.h"

#include <stdlib.h>

#include "runtime/interpreter/loops/loops.h"

static const Variant PLAIN = {loop_plain, SEQUENCES_NONE};
static const Variant ANY_WIDTH = {loop_many_words, SEQUENCES_BRIEF};
static const Variant BY_WIDTH[] = {
    [1] = {loop_one_word, SEQUENCES_NARROW},   [2] = {loop_two_words, SEQUENCES_WIDE},
    [3] = {loop_three_words, SEQUENCES_BRIEF}, [4] = {loop_four_words, SEQUENCES_WIDE},
    [6] = {loop_six_words, SEQUENCES_BRIEF},   [8] = {loop_eight_words, SEQUENCES_BRIEF},
};

Interpreter *interpreter_new_plain(const Program *program) {
    Interpreter *interpreter = calloc(1, sizeof *interpreter + program->function_count * sizeof(Routine));
    if (!interpreter)
        return NULL;
    interpreter->program = program;
    interpreter->routine_count = program->function_count;
    interpreter->variant = &PLAIN;
    interpreter->is_plain = true;
    interpreter->accumulator = calloc(program->board.words, sizeof(Word));
    if (interpreter->accumulator && cells_begin(&interpreter->cells, program))
        return interpreter;
    interpreter_free(interpreter);
    return NULL;
}

static const Variant *tuned_variant(uint32_t words) {
    return words < sizeof BY_WIDTH / sizeof *BY_WIDTH && BY_WIDTH[words].loop ? &BY_WIDTH[words] : &ANY_WIDTH;
}

Interpreter *interpreter_new(const Program *program) {
    Interpreter *interpreter = interpreter_new_plain(program);
    if (!interpreter)
        return NULL;
    interpreter->is_plain = false;
    if (can_run_tuned_loops())
        interpreter->variant = tuned_variant(program->board.words);
    return interpreter;
}

void interpreter_free(Interpreter *interpreter) {
    if (!interpreter)
        return;
    for (uint32_t i = 0; i < interpreter->routine_count; i++)
        free(interpreter->routines[i].steps);
    cells_free(&interpreter->cells);
    free(interpreter->stack.words);
    free(interpreter->accumulator);
    free(interpreter);
}

int64_t interpreter_run(Interpreter *interpreter, Entry entry, Machine *machine, State *state, int64_t a,
                        int64_t b) {
    const Program *program = interpreter->program;
    const Step *first = call_open(interpreter, machine, program->entries[entry], NULL, (Word)a, (Word)b);
    if (!first)
        return 0;
    memcpy(interpreter->cells.array.words, state, program->state_size);
    const Word result = interpreter->variant->loop(interpreter, machine, first);
    if (entry_changes_state(entry))
        memcpy(state, interpreter->cells.array.words, program->state_size);
    return (int64_t)result;
}
