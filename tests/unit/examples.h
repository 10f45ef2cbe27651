/* Compiled games for the property tests. */
#ifndef ABG_TESTS_EXAMPLES_H
#define ABG_TESTS_EXAMPLES_H

#include "compiler/driver/compile.h"

/* Returns the program, to be released with program_free(). The test fails if there is none. */
Program *compiled_game(const CompileRequest *request);

/* Calls `check` with the name of each bundled game. The test fails if there is none. */
void for_each_example(void (*check)(const char *name));

#endif
