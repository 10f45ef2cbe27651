/* What the fuzzers share. Each defines LLVMFuzzerTestOneInput(), which returns 0. */
#ifndef ABG_FUZZ_FUZZ_H
#define ABG_FUZZ_FUZZ_H

#include "runtime/game/line.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

/* Ends the run with a finding unless the condition holds. */
#define FUZZ_CHECK(condition) ((condition) ? (void)0 : fuzz_fail(#condition, __FILE__, __LINE__))
_Noreturn void fuzz_fail(const char *condition, const char *file, int line);

/* A refusal has to say why, and never blames abg itself. */
void fuzz_check_refusal(const Error *error);

/* Returns a NUL-terminated copy, to be released with free(). */
char *fuzz_string(const uint8_t *bytes, size_t length);

/* Writes the file of this name in the process's own folder. Returns its path, valid until the next call. */
const char *fuzz_file(const char *name, const void *bytes, size_t length);

/* Returns a bundled example's game on the interpreter. It is compiled once, and lasts as long as the
 * process. The name may be followed by settings: "go size=5". */
const Game *fuzz_game(const char *name);

/* Takes the first byte of an input, '0' for the first of `names`, and returns that game. NULL ends `names`.
 */
const Game *fuzz_take_game(const char *const *names, const uint8_t **bytes, size_t *length);

/* Returns a line at the start of a game from fuzz_game(), to be released with line_free() before the next. */
Line *fuzz_line(const Game *game);

/* Runs a verb on the interpreter and a small budget, as an executable that holds `program` would. NULL ends
 * the arguments. */
void fuzz_command(const Program *program, const char *const *arguments);

#endif
