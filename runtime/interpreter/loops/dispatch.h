/* The loop that runs steps. A file includes this once, having defined:
 *
 *   LOOP       the function's name
 *   WIDTH      the words of a set, if that is fixed
 *   SEQUENCES  the table of sequences, for a tuned loop
 *   VISIT      a function to call with each step, for a profile */

/* These passes would merge the handlers' jumps again, or take long to no purpose. */
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC optimize("no-crossjumping", "no-gcse", "no-tree-tail-merge", "no-tree-pre",                      \
                     "no-tree-slp-vectorize")
#endif

#include "runtime/interpreter/loops/loops.h"

#ifdef SEQUENCES
#define PROCESSOR TUNED
#else
#define PROCESSOR
#endif
#define INLINE static inline __attribute__((always_inline, unused)) PROCESSOR

#include "runtime/interpreter/loops/meanings.h"

#ifndef VISIT
#define VISIT(step)
#endif

/* NOLINTBEGIN(bugprone-macro-parentheses): these are labels and statements */

/* Each handler ends with a jump of its own to the next, which a processor predicts far better than
 * the single jump of a switch. */
#define DISPATCH() goto *handlers[step->handler]

#define DO(name)                                                                                             \
    VISIT(step);                                                                                             \
    MEANING_##name;                                                                                          \
    step++;

PROCESSOR Word LOOP(Interpreter *interpreter, Machine *machine, const Step *step) {
    static const void *const handlers[] = {
#define ACTION(name, kind, uses, changes, a, b) &&action_##name,
#define SEQUENCE(number, actions) &&sequence_##number,
#include "runtime/interpreter/actions.def"
#ifdef SEQUENCES
#include SEQUENCES
#endif
#undef ACTION
#undef SEQUENCE
    };
    const Program *program = interpreter->program;
#ifdef WIDTH
    const uint32_t words = WIDTH;
#else
    const uint32_t words = program->board.words;
#endif
    Word *cells = interpreter->cells.array.words;
    Word word = 0;
    Wide wide = WIDE_INITIAL;
    DISPATCH();

#define ACTION(name, kind, uses, changes, a, b) action_##name : DO(name) DISPATCH();
#define SEQUENCE(number, actions) sequence_##number : actions DISPATCH();
#include "runtime/interpreter/actions.def"
#ifdef SEQUENCES
#include SEQUENCES
#endif
}
/* NOLINTEND(bugprone-macro-parentheses) */
