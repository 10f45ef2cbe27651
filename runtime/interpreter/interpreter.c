#include "runtime/interpreter/interpreter.h"

#include <stdlib.h>

#include "runtime/interpreter/loops/loops.h"

Interpreter *interpreter_new_plain(const Program *program) {
    Interpreter *interpreter = calloc(1, sizeof *interpreter + program->function_count * sizeof(Routine));
    if (!interpreter)
        return NULL;
    interpreter->program = program;
    interpreter->loop = loop_plain;
    interpreter->is_plain = true;
    interpreter->accumulator = calloc(program->board.words, sizeof(Word));
    if (interpreter->accumulator && cells_begin(&interpreter->cells, program))
        return interpreter;
    interpreter_free(interpreter);
    return NULL;
}

static Loop *tuned_loop(uint32_t words) {
    switch (words) {
    case 1: return loop_one_word;
    case 2: return loop_two_words;
    case 4: return loop_four_words;
    default: return loop_many_words;
    }
}

Interpreter *interpreter_new(const Program *program) {
    Interpreter *interpreter = interpreter_new_plain(program);
    if (!interpreter)
        return NULL;
    interpreter->is_plain = false;
    interpreter->is_fused = can_run_tuned_loops();
    if (interpreter->is_fused)
        interpreter->loop = tuned_loop(program->board.words);
    return interpreter;
}

void interpreter_free(Interpreter *interpreter) {
    if (!interpreter)
        return;
    for (uint32_t i = 0; i < interpreter->program->function_count; i++)
        free(interpreter->routines[i].steps);
    cells_free(&interpreter->cells);
    free(interpreter->stack.words);
    free(interpreter->accumulator);
    free(interpreter);
}

static bool is_hot_question(Entry entry) {
    return entry == ENTRY_MOVES || entry == ENTRY_COUNT || entry == ENTRY_OUTCOME ||
           entry == ENTRY_RANDOM_MOVE || entry == ENTRY_PERFT || entry == ENTRY_PLAYOUTS;
}

int64_t interpreter_run(Interpreter *interpreter, Entry entry, Machine *machine, State *state, int64_t a,
                        int64_t b) {
    const Program *program = interpreter->program;
    const Step *first = call_open(interpreter, machine, program->entries[entry], NULL, (Word)a, (Word)b);
    if (!first)
        return 0;
    memcpy(interpreter->cells.array.words, state, program->state_size);
    const Word result = interpreter->loop(interpreter, machine, first);
    if (!is_hot_question(entry))
        memcpy(state, interpreter->cells.array.words, program->state_size);
    return (int64_t)result;
}
