/* Prints the steps that the interpreter takes on a game, for sequences.py: a letter for each action,
 * and a new line after each jump. The first line is the number of words in a set. */
#include <stdio.h>
#include <stdlib.h>

#include "runtime/interpreter/core.h"

static void print_step(const Step *step);

#define LOOP loop_printing
#define VISIT print_step
#include "runtime/interpreter/loops/dispatch.h"

#include "compiler/driver/compile.h"
#include "runtime/game/state.h"

enum { FIRST_LETTER = '!', PLAYOUT_MOVES = 400, QUESTION_MOVES = 60, LONGEST_GAME = 200 };

static void print_step(const Step *step) {
    static const Step *expected;
    if (!expected || step != expected)
        putchar('\n');
    putchar(FIRST_LETTER + step->action);
    expected = step + 1;
}

static void play_out(Interpreter *interpreter, Machine *machine, const State *start, State *state) {
    const bool has_batches = interpreter->program->repetition == REPETITION_FREE;
    for (int64_t played = 0; played < PLAYOUT_MOVES; played++) {
        state_copy(interpreter->program, state, start);
        played +=
            interpreter_run(interpreter, ENTRY_PLAYOUT, machine, state, LONGEST_GAME, 0) >> VERDICT_BITS;
        state_copy(interpreter->program, state, start);
        if (has_batches)
            played += interpreter_run(interpreter, ENTRY_PLAYOUTS, machine, state, 2, LONGEST_GAME) >>
                      TALLY_MOVES_SHIFT;
    }
}

/* Asks what a search would, along a random line. */
static void ask(Interpreter *interpreter, Machine *machine, const State *start, State *state) {
    Move move = NO_MOVE;
    for (int played = 0; played < QUESTION_MOVES; played++) {
        if (move == NO_MOVE)
            state_copy(interpreter->program, state, start);
        else
            interpreter_run(interpreter, ENTRY_PLAY, machine, state, move, 0);
        interpreter_run(interpreter, played % 2 ? ENTRY_MOVES : ENTRY_COUNT, machine, state, 0, 0);
        move = interpreter_run(interpreter, ENTRY_RANDOM_MOVE, machine, state, 0, 0);
    }
}

int main(int count, char **arguments) {
    Error error = {0};
    Compilation *compilation = count == 2 ? compile(&(CompileRequest){.path = arguments[1]}) : NULL;
    Program *program = compilation ? compilation_take_program(compilation, &error) : NULL;
    Interpreter *interpreter = program ? interpreter_new(program) : NULL;
    State *start = interpreter ? state_new(program, 1) : NULL;
    State *state = interpreter ? state_new(program, 1) : NULL;
    Point *pool = interpreter ? calloc(program->board.words, WORD_BITS * sizeof *pool) : NULL;
    const bool is_ready = start && state && pool;
    if (is_ready) {
        static const Variant printing = {loop_printing, SEQUENCES_NONE};
        interpreter->variant = &printing;
        Machine machine = {
            .random = random_from_seed(1), .pool = pool, .pool_size = program->board.words * WORD_BITS};
        printf("%u", program->board.words);
        interpreter_run(interpreter, ENTRY_START, &machine, start, 0, 0);
        play_out(interpreter, &machine, start, state);
        ask(interpreter, &machine, start, state);
    } else {
        fprintf(stderr, "usage: trace_steps GAME\n%s\n", error.message);
    }
    free(pool);
    free(start);
    free(state);
    interpreter_free(interpreter);
    program_free(program);
    compilation_free(compilation);
    return !is_ready;
}
