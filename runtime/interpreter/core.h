/* The inside of an interpreter, and its calls. */
#ifndef ABG_INTERPRETER_CORE_H
#define ABG_INTERPRETER_CORE_H

#include "runtime/interpreter/cells.h"
#include "runtime/interpreter/fuse.h"
#include "runtime/interpreter/interpreter.h"

/* A function, decoded when it is first called. It has one frame at a fixed place among the cells. A
 * call while it is open, which only recursion makes, puts the frame on a stack until it returns. */
typedef struct {
    Step *steps;
    const Step *call; /* the step that called it, or NULL for an entry */
    uint32_t first_cell, cell_count;
    uint32_t open_count;
    bool is_recursive;
} Routine;

/* Runs from the first step of an open entry, and returns its result. */
typedef Word Loop(Interpreter *interpreter, Machine *machine, const Step *step);

/* A loop, and the table that it was compiled with. */
typedef struct {
    Loop *loop;
    Sequences sequences;
} Variant;

struct Interpreter {
    const Program *program;
    const Variant *variant;
    bool is_plain; /* nothing is inlined, pruned or fused */
    Cells cells;
    WordArray stack;
    Word *accumulator; /* the wide one, for a loop that keeps it in memory */
    uint32_t routine_count;
    Routine routines[];
};

/* The rare parts of opening and closing a call. The first returns false as call_open() gives NULL. */
bool call_prepare(Interpreter *interpreter, Machine *machine, uint32_t function);
void call_unwind(Interpreter *interpreter, Machine *machine, Routine *routine);

/* Returns the function's first step, or NULL, with a fault recorded, if the call gives 0 without
 * running. The cells may move. */
static inline const Step *call_open(Interpreter *interpreter, Machine *machine, uint32_t function,
                                    const Step *call, Word a, Word b) {
    Routine *routine = &interpreter->routines[function];
    const bool is_ready = routine->steps && !routine->open_count && !routine->is_recursive;
    if (!is_ready && !call_prepare(interpreter, machine, function))
        return NULL;
    routine->open_count++;
    routine->call = call;
    Word *frame = &interpreter->cells.array.words[routine->first_cell];
    frame[0] = a;
    frame[1] = b;
    return routine->steps;
}

/* Returns the step that made the call. */
static inline const Step *call_close(Interpreter *interpreter, Machine *machine, uint32_t function) {
    Routine *routine = &interpreter->routines[function];
    const Step *call = routine->call;
    if (--routine->open_count || routine->is_recursive)
        call_unwind(interpreter, machine, routine);
    return call;
}

/* Runs a PERFORM step. */
void perform_by_definition(Interpreter *interpreter, Machine *machine, const Step *step);

#endif
