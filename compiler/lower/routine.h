/* The program's functions, each written when it is first called. */
#ifndef ABG_LOWER_ROUTINE_H
#define ABG_LOWER_ROUTINE_H

#include "compiler/lower/lowering.h"

typedef struct {
    const char *name; /* with the side, it tells this function from every other */
    int side;         /* to move, and `me`; NO_INDEX for a function that serves both */
    Int (*write)(Lowering *lowering, const void *subject); /* returns the function's result */
    const void *subject;
    StateEffect effect;
    Span look_ahead; /* the `can` or `stuck` that makes the call, if one does */
} Request;

/* Returns the function's index. Asking for one that is still being written makes it recursive, which
 * is an error if a look-ahead lies on the circle. */
uint32_t routine_index(Lowering *lowering, const Request *request);

/* Calls it with one argument, and returns its result. */
Int call_routine(Lowering *lowering, const Request *request, Int first);

/* The same for a function whose result is a condition. */
Int call_condition(Lowering *lowering, const Request *request, Int first);

#endif
