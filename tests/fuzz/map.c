/* Maps, as a board's terrain: as they are, and repeated to a size. */
#include "compiler/driver/compile.h"
#include "tests/fuzz/support/fuzz.h"

#define RULES                                                                                                \
    "\nsides one, two\npiece stone\nmove drop(p in empty) { put my.stone on p }\ntarget draw when stuck\n"

static const char *const SOURCES[] = {"game \"Map\"\nboard terrain(\"fuzz.map\")" RULES,
                                      "game \"Map\"\nboard terrain(\"fuzz.map\", 9, 0)" RULES};

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    const CompileRequest request = {
        .path = fuzz_file("fuzz.map", bytes, length), .text = SOURCES[length % 2], .is_only_checked = true};
    Compilation *compilation = compile(&request);
    FUZZ_CHECK(compilation);
    Error error = {0};
    Program *program = compilation_take_program(compilation, &error);
    if (!program)
        fuzz_check_refusal(&error);
    program_free(program);
    compilation_free(compilation);
    return 0;
}
