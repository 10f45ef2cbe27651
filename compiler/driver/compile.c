#include "compiler/driver/compile.h"

#include <setjmp.h>
#include <stdlib.h>

#include "compiler/check/check.h"
#include "compiler/check/codes.h"
#include "compiler/check/typed_claims.h"
#include "compiler/driver/edition.h"
#include "compiler/driver/modules.h"
#include "compiler/lower/lower.h"
#include "compiler/optimise/optimise.h"
#include "compiler/symmetry/prove.h"
#include "runtime/ir/claims.h"
#include "runtime/ir/toll.h"
#include "runtime/ir/verify.h"

#define MEMORY_LIMIT ((size_t)2 << 30)

struct Compilation {
    Arena arena;
    Diagnostics diagnostics;
    Loader loader;
    const Module *module;
    TypeNotes notes;
    Program *program;
    Error error;
    uint32_t mapping_count;
    jmp_buf out_of_memory;
};

static void abandon(void *context) {
    Compilation *compilation = context;
    longjmp(compilation->out_of_memory, 1);
}

static const char *find_library(void *loader, const char *name) {
    return library_defining(loader, name);
}

/* A program to be made: the game that was asked for, or the image or the reader of one of its mappings. */
typedef struct Unit Unit;
struct Unit {
    CompileRequest request;
    const Module *module;
    Program *program;
    Diagnostics *diagnostics;
    TypedMapping *reading; /* for a reader */
    const Unit *source;    /* or NULL */
};

static bool verify(Compilation *compilation, const Unit *unit, const char *stage) {
    Error *error = &compilation->error;
    if (program_verify_draft(unit->program, error))
        return true;
    if (error->kind == ERROR_SYSTEM)
        return false;
    error->kind = ERROR_SYSTEM;
    return error_prefix(error, "internal error, which is a bug in abg and not in the game: after %s, ",
                        stage);
}

static const TypedGame *check(Compilation *compilation, const Unit *unit) {
    const CompileRequest *request = &unit->request;
    Error *error = &compilation->error;
    const CheckRequest check_request = {
        .module = unit->module,
        .settings = request->settings,
        .setting_count = request->setting_count,
        .has_probes = request->has_probes,
        .mapping = unit->reading,
        .has_strategy = request->has_strategy,
        .is_learning = request->is_learning,
        .notes = request->notes_types && !unit->source ? &compilation->notes : NULL,
        .find_library = find_library,
        .context = &compilation->loader,
    };
    Checker *checker = checker_new(&check_request, unit->diagnostics, error);
    if (!checker)
        return NULL;
    const BoardPlan *plan = check_board(checker);
    const bool has_board = plan && lower_board(plan, request->omitted, unit->program, &compilation->arena,
                                               unit->diagnostics, error);
    if (error->kind != ERROR_NONE)
        return NULL;
    return check_game(checker, has_board ? &unit->program->board : NULL);
}

static bool compile_unit(Compilation *compilation, const Unit *unit);

static bool refuse_mapping(Compilation *compilation, const TypedMapping *mapping, const char *message) {
    diagnose(&compilation->diagnostics, SEVERITY_ERROR, CODE_BAD_CLAUSE, mapping->node->right->span, "%s",
             message);
    compilation->error.kind = ERROR_NONE;
    return false;
}

/* Of an image's diagnostics only the errors are kept, since its warnings are its own file's business. */
static bool compile_inner(Compilation *compilation, Unit unit, const TypedMapping *mapping,
                          Program **program) {
    unit.program = *program = calloc(1, sizeof **program);
    if (!unit.program)
        return error_out_of_memory(&compilation->error);
    unit.program->arena = (Arena){.limit = MEMORY_LIMIT, .on_failure = abandon, .context = compilation};
    Diagnostics own = {.arena = &compilation->arena};
    unit.diagnostics = &own;
    const bool is_compiled = compile_unit(compilation, &unit);
    unit.program->arena.on_failure = NULL;
    for (uint32_t i = 0; i < own.count; i++) {
        const Diagnostic *found = own.items[i];
        if (found->severity == SEVERITY_ERROR)
            *diagnose(&compilation->diagnostics, found->severity, found->code, found->span, "%s", "") =
                *found;
    }
    if (compilation->error.kind == ERROR_USAGE)
        return refuse_mapping(compilation, mapping, compilation->error.message);
    return is_compiled;
}

static bool compile_mapping(Compilation *compilation, const Unit *source, TypedMapping *typed,
                            Mapping *mapping) {
    if (++compilation->mapping_count > MAX_MAPPINGS)
        return refuse_mapping(compilation, typed,
                              arena_format(&compilation->arena,
                                           "a game may have at most %d mappings, with those of its images",
                                           MAX_MAPPINGS));
    Unit unit = {.request = source->request,
                 .module = load_image(&compilation->loader, typed->node->right),
                 .source = source};
    unit.request.settings = typed->settings;
    unit.request.setting_count = typed->params.count;
    unit.request.has_probes = false;
    if (!unit.module || compilation->diagnostics.error_count ||
        !compile_inner(compilation, unit, typed, &mapping->image))
        return false;
    unit.reading = typed;
    unit.request.has_symmetries = false;
    if (!compile_inner(compilation, unit, typed, &mapping->reader))
        return false;
    return programs_are_alike(mapping->image, mapping->reader) ||
           refuse_mapping(compilation, typed,
                          "this mapping changes the image's states or moves: it may not use `touched`, "
                          "`captured`, `moved` or `victim`, nor hide a name that the image's rules use");
}

/* A chain of mappings ends where a game comes round again, or when it is as long as it may be. */
static bool ends_chain(const Unit *unit) {
    uint32_t length = 0;
    for (const Unit *earlier = unit->source; earlier; earlier = earlier->source)
        if (earlier->module == unit->module || ++length == LONGEST_CHAIN)
            return true;
    return false;
}

static bool compile_mappings(Compilation *compilation, const Unit *unit, const TypedGame *game) {
    Claims *claims = unit->program->claims;
    if (claims && ends_chain(unit))
        claims->mapping_count = 0;
    for (uint32_t i = 0; claims && i < claims->mapping_count; i++)
        if (!compile_mapping(compilation, unit, &game->claims->mappings[i], &claims->mappings[i]))
            return false;
    return true;
}

static bool compile_unit(Compilation *compilation, const Unit *unit) {
    const CompileRequest *request = &unit->request;
    const TypedGame *game = check(compilation, unit);
    const LowerOptions options = {request->has_probes, request->is_only_checked, request->omitted};
    if (!game || !lower_game(game, options, unit->program, &compilation->arena, unit->diagnostics,
                             &compilation->error))
        return false;
    unit->program->edition = edition_of(unit->module);
    if (!verify(compilation, unit, "lowering"))
        return false;
    if (request->has_symmetries)
        prove_symmetries(game, unit->program);
    optimise(unit->program, request->omitted, &compilation->arena);
    if (program_verify(unit->program, &compilation->error))
        return program_set_tolls(unit->program) && compile_mappings(compilation, unit, game);
    /* If it is a sound draft, only its size is at fault. */
    if (compilation->error.kind == ERROR_SYSTEM || !verify(compilation, unit, "optimising"))
        return false;
    return error_set(&compilation->error, ERROR_BUDGET,
                     "%s is too large to run: one rule needs more than %d MiB at once; make the board or the "
                     "state smaller",
                     request->path, MAX_FRAME_SIZE >> 20);
}

static bool run_stages(Compilation *compilation, const CompileRequest *request) {
    compilation->module = load_game(&compilation->loader, request->path, request->text, &compilation->error);
    Unit unit = {.request = *request,
                 .module = compilation->module,
                 .program = compilation->program,
                 .diagnostics = &compilation->diagnostics};
    /* The others take time, and change neither the layout nor the size of the largest rule. */
    if (request->is_only_checked)
        unit.request.omitted |= ALL_PASSES & ~(1 << PASS_PADDING | 1 << PASS_BRANCHES | 1 << PASS_DEAD_CODE |
                                               1 << PASS_REGISTERS);
    return compilation->module && !compilation->diagnostics.error_count && compile_unit(compilation, &unit);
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
    compilation->loader.overlay = request->overlay;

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

const Module *compilation_module(const Compilation *compilation) {
    return compilation->module;
}

const TypeNotes *compilation_type_notes(const Compilation *compilation) {
    return &compilation->notes;
}

void compilation_list_files(const Compilation *compilation, Text *paths) {
    loader_list_files(&compilation->loader, paths);
}

void compilation_free(Compilation *compilation) {
    if (!compilation)
        return;
    program_free(compilation->program);
    arena_free(&compilation->arena);
    free(compilation);
}
