#include <inttypes.h>
#include <unistd.h>

#include "compiler/driver/clauses.h"
#include "compiler/driver/open.h"
#include "compiler/driver/report.h"
#include "runtime/engine/engine.h"

enum { TEST_FAILED = 501 };

/* A count above this is worth the time that native code takes to make. */
enum { MOST_INTERPRETED_LEAVES = 2000000 };

typedef struct {
    Command *command;
    Compilation *compilation; /* with the command's own settings, as is the program */
    Program *program;
    Budget budget;
    int64_t first_probe; /* of the test that is being run */
    uint32_t passed, failed;
} Suite;

static EngineChoice choose_engine(const Options *options, const Node *test) {
    if (option_is(options, OPTION_ENGINE, "interp"))
        return ENGINE_INTERPRETER;
    if (option_is(options, OPTION_ENGINE, "jit"))
        return ENGINE_JIT;
    for (uint32_t i = 0; i < test->items.count; i++) {
        const Nodes counts = test->items.items[i]->items;
        if (clause_is(test->items.items[i], "perft") && counts.count &&
            counts.items[counts.count - 1]->number > MOST_INTERPRETED_LEAVES)
            return ENGINE_BEST_SPEED;
    }
    return ENGINE_INTERPRETER;
}

static bool run_clauses(Trial *trial, const Node *test, Error *error) {
    for (uint32_t i = 0; i < test->items.count; i++) {
        if (!clause_run(trial, test->items.items[i], error))
            return false;
    }
    return true;
}

/* If the test fails, `place` becomes the part of it that did. */
static bool run_on(Suite *suite, const Program *program, const Node *test, Span *place, Error *error) {
    Game *game = engine_open(program, choose_engine(&suite->command->options, test), NULL, error);
    if (!game)
        return false;
    Referee *referee = referee_new(game, 0);
    if (!referee)
        error_out_of_memory(error);
    Trial trial = {
        .line = referee ? line_new(referee, error) : NULL,
        .budget = &suite->budget,
        .probe = suite->first_probe,
        .place = *place,
    };
    const bool has_passed = trial.line && run_clauses(&trial, test, error);
    *place = trial.place;
    line_free(trial.line);
    referee_free(referee);
    engine_close(game);
    return has_passed;
}

/* Returns the value as -D would give it. */
static const char *setting_text(const Node *value, Arena *arena) {
    if (value->text)
        return value->text;
    if (value->kind == NODE_UNARY && value->operation == OPERATION_NEGATE &&
        value->value->kind == NODE_NUMBER)
        return arena_format(arena, "-%" PRId64, value->value->number);
    return arena_string(arena, span_bytes(value->span), span_length(value->span));
}

static bool run_test(Suite *suite, const Node *test, Arena *arena, Span *place, Error *error) {
    CompileRequest request;
    if (!open_request(suite->command, &request, error))
        return false;
    Setting *settings = ARENA_ARRAY(arena, Setting, request.setting_count + test->items.count);
    size_t count = 0;
    for (; count < request.setting_count; count++)
        settings[count] = request.settings[count];
    for (uint32_t i = 0; i < test->items.count; i++) {
        const Node *with = test->items.items[i];
        if (with->kind != NODE_WITH)
            continue;
        settings[count++] = (Setting){with->name->text, setting_text(with->value, arena)};
        if (count == request.setting_count + 1)
            place->start = with->span.start;
        place->end = with->span.end;
    }
    if (count == request.setting_count)
        return run_on(suite, suite->program, test, place, error);

    request.settings = settings;
    request.setting_count = count;
    request.has_probes = true;
    if (access(request.path, F_OK) == 0)
        request.text = test->span.source->text; /* a pipe cannot be read again */
    Compilation *compilation = compile(&request);
    if (!compilation)
        return error_out_of_memory(error);
    Program *program = compilation_take_program(compilation, error);
    report_diagnostics(suite->command, compilation_diagnostics(compilation), false);
    compilation_free(compilation);
    if (error->kind == ERROR_USAGE)
        error->kind = ERROR_INPUT; /* the wrong setting is the file's, not the caller's */
    const bool has_passed = program && run_on(suite, program, test, place, error);
    program_free(program);
    return has_passed;
}

static void record(Suite *suite, const Node *test, bool has_passed) {
    Command *command = suite->command;
    const char *title = test->value->text;
    ++*(has_passed ? &suite->passed : &suite->failed);
    text_format(&command->text, "%-6s  %s\n", has_passed ? "ok" : "FAILED", title);
    command_append(command, json_object_get(command->json, "tests"),
                   json_pack("{s:o, s:i, s:b}", "name", json_of_string(title), "line",
                             (int)span_line_number(test->span), "passed", has_passed));
}

static bool run_tests(void *context, Diagnostics *diagnostics, Error *error) {
    Suite *suite = context;
    const Nodes declarations = compilation_tree(suite->compilation)->items;
    for (uint32_t i = 0; i < declarations.count; i++) {
        const Node *test = declarations.items[i];
        if (test->kind != NODE_TEST)
            continue;
        Span place = test->value->span;
        Error failure = {0};
        const bool has_passed = run_test(suite, test, diagnostics->arena, &place, &failure);
        if (!has_passed && failure.kind != ERROR_INPUT) {
            *error = failure;
            return false;
        }
        record(suite, test, has_passed);
        if (!has_passed) {
            Diagnostic *diagnostic =
                diagnose(diagnostics, SEVERITY_ERROR, TEST_FAILED, place, "%s", failure.message);
            if (place.start != test->value->span.start)
                diagnostic_relate(diagnostics, diagnostic, test->value->span, "in this test");
        }
        for (uint32_t j = 0; j < test->items.count; j++)
            suite->first_probe += clause_is(test->items.items[j], "expect");
    }
    return true;
}

static bool run_suite(Suite *suite, Error *error) {
    Command *command = suite->command;
    command_put(command, "tests", json_array());
    budget_start(&suite->budget);
    const bool is_done = report_work(command, run_tests, suite, error);
    command_put(command, "passed", json_integer(suite->passed));
    command_put(command, "failed", json_integer(suite->failed));
    if (is_done && suite->passed + suite->failed == 0)
        text_add(&command->text, "the game has no `test` blocks\n");
    else
        text_format(&command->text, "%u passed, %u failed\n", suite->passed, suite->failed);
    if (suite->failed)
        command->status = STATUS_FAULT;
    return is_done;
}

static bool run(Command *command, Error *error) {
    CompileRequest request;
    if (!open_request(command, &request, error))
        return false;
    request.has_probes = true;
    Suite suite = {
        .command = command,
        .compilation = compile(&request),
        .budget = {.time_limit = option_seconds(&command->options, OPTION_TIME, 0),
                   .memory_limit = budget_safe_memory()},
    };
    if (!suite.compilation)
        return error_out_of_memory(error);
    suite.program = compilation_take_program(suite.compilation, error);
    report_diagnostics(command, compilation_diagnostics(suite.compilation), false);
    const bool is_done = suite.program && run_suite(&suite, error);
    program_free(suite.program);
    compilation_free(suite.compilation);
    return is_done;
}

const Verb verb_test = {
    .name = "test",
    .summary = "run the game's test blocks",
    .needs = NEEDS_SOURCE,
    .options = OPTION_LIST(OPTION_ENGINE, OPTION_TIME, OPTION_UNOPTIMISED, OPTION_WITHOUT),
    .run = run,
};
