#include "tests/unit/examples.h"

#include "compiler/driver/bundle.h"

Program *compiled_game(const CompileRequest *request) {
    Error error = {0};
    Compilation *compilation = compile(request);
    Program *program = compilation_take_program(compilation, &error);
    cr_assert(program, "%s\n%s", error.message, request->text ? request->text : "");
    compilation_free(compilation);
    return program;
}

void for_each_example(void (*check)(const char *name)) {
    size_t count = 0;
    for (const BundledFile *file = bundled_files; file->path; file++) {
        if (strncmp(file->path, "examples/", strlen("examples/")) != 0 || !strstr(file->text, "game \""))
            continue;
        const char *base = strrchr(file->path, '/') + 1;
        char *name = strndup(base, strcspn(base, "."));
        check(name);
        free(name);
        count++;
    }
    cr_assert_gt(count, 0);
}
