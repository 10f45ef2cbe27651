/* Compiled games for the property tests. */
#ifndef ABG_TESTS_EXAMPLES_H
#define ABG_TESTS_EXAMPLES_H

#include <criterion/criterion.h>

#include "compiler/driver/compile.h"

/* Criterion's assertions are slow when they pass, so this is for those made by the thousand. */
#define REQUIRE(condition, ...)                                                                              \
    do {                                                                                                     \
        if (!(condition))                                                                                    \
            cr_assert_fail(__VA_ARGS__);                                                                     \
    } while (0)

/* Returns the program, to be released with program_free(). The test fails if there is none. */
Program *compiled_game(const CompileRequest *request);

/* Calls `check` with the name of each bundled game. The test fails if there is none. */
void for_each_example(void (*check)(const char *name));

#endif
