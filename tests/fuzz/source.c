/* Source, through the formatter and the whole compiler. What compiles is saved, loaded and played. */
#include <stdlib.h>

#include "compiler/driver/compile.h"
#include "compiler/syntax/format.h"
#include "runtime/engine/engine.h"
#include "runtime/ir/image.h"
#include "tests/fuzz/support/fuzz.h"
#include "tests/fuzz/support/image.h"

static void give_up(void *context) {
    (void)context;
    FUZZ_CHECK(!"the formatter has memory");
}

static void format(const char *text) {
    Arena arena = {.on_failure = give_up};
    Diagnostics diagnostics = {.arena = &arena};
    Text formatted = {0};
    const Source source = {.path = "fuzz.abg", .text = text, .length = (uint32_t)strlen(text)};
    FUZZ_CHECK(format_source(&source, &diagnostics, &formatted) || diagnostics.error_count);
    text_free(&formatted);
    arena_free(&arena);
}

static void save_and_play(const Program *program) {
    Error error = {0};
    Text image = {0};
    image_write(program, &image);
    Program *loaded = image_read(image.bytes, image.length, &error);
    if (!loaded)
        fuzz_fail("what was compiled can be loaded", error.message, 0);
    Game *game = engine_open(loaded, ENGINE_INTERPRETER, NULL, &error);
    FUZZ_CHECK(game);
    Referee *referee = fuzz_hasty_referee(game);
    fuzz_play(referee);
    referee_free(referee);
    engine_close(game);
    program_free(loaded);
    text_free(&image);
}

/* A name of a file could lead anywhere on the disk, so only those beside the game are let through. */
static bool names_a_folder(const char *text) {
    for (const char *quote = strchr(text, '"'); quote; quote = strchr(quote + 1, '"'))
        if (quote[1] == '/' || strncmp(quote + 1 + strcspn(quote + 1, ".\"\n"), "../", strlen("../")) == 0)
            return true;
    return false;
}

static void compile_and_play(const char *text) {
    const CompileRequest request = {.path = fuzz_file("fuzz.abg", "", 0),
                                    .text = text,
                                    .has_probes = true,
                                    .has_symmetries = true,
                                    .has_strategy = true};
    Compilation *compilation = compile(&request);
    FUZZ_CHECK(compilation);
    Text remarks = {0};
    diagnostics_write(compilation_diagnostics(compilation), true, false, &remarks);
    text_free(&remarks);
    Error error = {0};
    Program *program = compilation_take_program(compilation, &error);
    compilation_free(compilation);
    if (program)
        save_and_play(program);
    else
        fuzz_check_refusal(&error);
    program_free(program);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    char *text = fuzz_string(bytes, length);
    format(text);
    if (!names_a_folder(text))
        compile_and_play(text);
    free(text);
    return 0;
}
