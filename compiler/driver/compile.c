#include "compiler/driver/compile.h"

#include <setjmp.h>
#include <stdlib.h>

#include "compiler/check/check.h"
#include "compiler/driver/edition.h"
#include "compiler/driver/modules.h"
#include "compiler/lower/lower.h"
#include "compiler/optimise/optimise.h"
#include "compiler/symmetry/prove.h"
#include "runtime/ir/verify.h"

#define MEMORY_LIMIT ((size_t)2 << 30)

struct Compilation {
    Arena arena;
    Diagnostics diagnostics;
    Loader loader;
    const Module *module;
    Program *program;
    Error error;
    jmp_buf out_of_memory;
};

static void abandon(void *context) {
    Compilation *compilation = context;
    longjmp(compilation->out_of_memory, 1);
}

static const char *find_library(void *loader, const char *name) {
    return library_defining(loader, name);
}

static bool verify(Compilation *compilation, const char *stage) {
    Error *error = &compilation->error;
    if (program_verify_draft(compilation->program, error))
        return true;
    error->kind = ERROR_SYSTEM;
    return error_prefix(error, "internal error, which is a bug in abg and not in the game: after %s, ",
                        stage);
}

static const TypedGame *check(Compilation *compilation, const CompileRequest *request) {
    Diagnostics *diagnostics = &compilation->diagnostics;
    Error *error = &compilation->error;
    const CheckRequest check_request = {
        .module = compilation->module,
        .settings = request->settings,
        .setting_count = request->setting_count,
        .has_probes = request->has_probes,
        .find_library = find_library,
        .context = &compilation->loader,
    };
    Checker *checker = checker_new(&check_request, diagnostics, error);
    if (!checker)
        return NULL;
    const BoardPlan *plan = check_board(checker);
    const bool has_board = plan && lower_board(plan, request->omitted, compilation->program,
                                               &compilation->arena, diagnostics, error);
    if (error->kind != ERROR_NONE)
        return NULL;
    return check_game(checker, has_board ? &compilation->program->board : NULL);
}

static bool run_stages(Compilation *compilation, const CompileRequest *request) {
    compilation->module = load_game(&compilation->loader, request->path, request->text, &compilation->error);
    if (!compilation->module || compilation->diagnostics.error_count)
        return false;
    const TypedGame *game = check(compilation, request);
    if (!game || !lower_game(game, request->has_probes, request->omitted, compilation->program,
                             &compilation->arena, &compilation->diagnostics, &compilation->error))
        return false;
    compilation->program->edition = edition_of(compilation->module);
    if (!verify(compilation, "lowering"))
        return false;
    if (request->has_symmetries)
        prove_symmetries(game, compilation->program);
    optimise(compilation->program, request->omitted, &compilation->arena);
    if (program_verify(compilation->program, &compilation->error))
        return true;
    /* If it is a sound draft, only its size is at fault. */
    if (!verify(compilation, "optimising"))
        return false;
    return error_set(&compilation->error, ERROR_BUDGET,
                     "%s is too large to run: one rule needs more than %d MiB at once; make the board or the "
                     "state smaller",
                     request->path, MAX_FRAME_SIZE >> 20);
}

static bool run_guarded(Compilation *compilation, const CompileRequest *request) {
    if (setjmp(compilation->out_of_memory) == 0)
        return run_stages(compilation, request);
    return error_set(&compilation->error, ERROR_BUDGET,
                     "%s is too large to compile: memory ran out (the compiler takes at most %zu GiB)",
                     request->path, MEMORY_LIMIT >> 30);
}

Compilation *compile(const CompileRequest *request) {
    Compilation *compilation = calloc(1, sizeof *compilation);
    Program *program = calloc(1, sizeof *program);
    if (!compilation || !program) {
        free(compilation);
        free(program);
        return NULL;
    }
    compilation->arena = (Arena){.limit = MEMORY_LIMIT, .on_failure = abandon, .context = compilation};
    program->arena = compilation->arena;
    compilation->program = program;
    compilation->diagnostics.arena = &compilation->arena;
    compilation->loader.diagnostics = &compilation->diagnostics;

    const bool is_compiled = run_guarded(compilation, request);
    text_free(&compilation->loader.buffer);
    compilation->arena.on_failure = program->arena.on_failure = NULL;
    program->arena.context = NULL;
    if (is_compiled)
        return compilation;
    program_free(program);
    compilation->program = NULL;
    const uint32_t count = compilation->diagnostics.error_count;
    if (compilation->error.kind == ERROR_NONE)
        error_set(&compilation->error, ERROR_INPUT, "%s has %u error%s", request->path, count,
                  count == 1 ? "" : "s");
    return compilation;
}

Program *compilation_take_program(Compilation *compilation, Error *error) {
    Program *program = compilation->program;
    compilation->program = NULL;
    if (!program)
        *error = compilation->error;
    return program;
}

const Diagnostics *compilation_diagnostics(const Compilation *compilation) {
    return &compilation->diagnostics;
}

const struct Node *compilation_tree(const Compilation *compilation) {
    return compilation->module ? compilation->module->tree : NULL;
}

void compilation_free(Compilation *compilation) {
    if (!compilation)
        return;
    program_free(compilation->program);
    arena_free(&compilation->arena);
    free(compilation);
}
