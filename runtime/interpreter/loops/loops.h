/* The loops that run steps. Each is dispatch.h, compiled for one width of set. */
#ifndef ABG_INTERPRETER_LOOPS_LOOPS_H
#define ABG_INTERPRETER_LOOPS_LOOPS_H

#include "runtime/interpreter/core.h"

/* For any width and any processor. It runs no sequences. */
Loop loop_plain;

/* The tuned loops, each with the sequences of the table that its file names. */
Loop loop_one_word, loop_two_words, loop_three_words, loop_four_words, loop_six_words, loop_eight_words,
    loop_many_words;

#ifdef __x86_64__
#define TUNED __attribute__((target("popcnt,bmi,bmi2,avx2")))
#else
#define TUNED
#endif

/* Returns whether this processor has the instructions that TUNED allows. AMD's PDEP is very slow before
 * Zen 3. */
static inline bool can_run_tuned_loops(void) {
#ifdef __x86_64__
    return __builtin_cpu_supports("popcnt") && __builtin_cpu_supports("bmi") &&
           __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("avx2") &&
           !__builtin_cpu_is("amdfam15h") && !__builtin_cpu_is("amdfam17h");
#else
    return true;
#endif
}

#endif
