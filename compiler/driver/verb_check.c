#include <stdio.h>
#include <time.h>

#include "compiler/driver/open.h"
#include "compiler/driver/report.h"
#include "compiler/driver/watch.h"
#include "runtime/commands/output.h"

/* If `paths` is not NULL, it is given the files that the answer depends on. */
static bool check(Command *command, const CompileRequest *request, Text *paths, Error *error) {
    Compilation *compilation = compile(request);
    if (!compilation)
        return error_out_of_memory(error);
    Program *program = compilation_take_program(compilation, error);
    const bool is_sound = program != NULL;
    const Diagnostics *diagnostics = compilation_diagnostics(compilation);
    const uint32_t warnings = diagnostics->count - diagnostics->error_count;
    report_diagnostics(command, diagnostics, true);
    command_put(command, "errors", json_integer(diagnostics->error_count));
    command_put(command, "warnings", json_integer(warnings));
    if (is_sound && warnings)
        text_format(&command->text, "no errors, %u warning%s\n", warnings, warnings == 1 ? "" : "s");
    else if (is_sound)
        text_add(&command->text, "no errors\n");
    if (paths)
        compilation_list_files(compilation, paths);
    program_free(program);
    compilation_free(compilation);
    return is_sound;
}

/* The game's own path is among them even while there is no such file, and so is a param that names a map. */
static void list_call(const CompileRequest *request, Text *paths) {
    text_add_bytes(paths, request->path, strlen(request->path) + 1);
    const char *slash = strrchr(request->path, '/');
    for (size_t i = 0; i < request->setting_count; i++) {
        const char *value = request->settings[i].value;
        text_add_bytes(paths, request->path,
                       slash && *value != '/' ? (size_t)(slash + 1 - request->path) : 0);
        text_add_bytes(paths, value, strlen(value) + 1);
    }
}

/* Checks until `paths` lists just the files that the answer depends on. `*stamp` is then theirs from before
 * they were read, so that no change is missed. */
static bool check_steadily(Command *command, const CompileRequest *request, Text *paths, uint64_t *stamp,
                           Error *error) {
    for (;;) {
        Text used = {0};
        list_call(request, &used);
        *stamp = stamp_of_files(paths);
        *error = (Error){0};
        const bool is_sound = check(command, request, &used, error);
        const bool is_steady = used.failed || (used.length == paths->length &&
                                               memcmp(used.bytes, text_string(paths), used.length) == 0);
        text_free(paths);
        *paths = used;
        if (is_steady)
            return is_sound;
        output_discard(command);
        text_free(&command->remarks);
    }
}

static void announce(const Command *command) {
    char moment[sizeof "23:59:59"] = "";
    struct tm local;
    if (localtime_r(&(time_t){time(NULL)}, &local))
        strftime(moment, sizeof moment, "%H:%M:%S", &local);
    /* Where there is colour there is a screen to clear, so that only the latest errors show. */
    fprintf(stderr, "%s[%s] checked; watching for changes, until Ctrl-C\n",
            command->has_coloured_remarks ? "\033[H\033[2J" : "", moment);
}

/* It ends only if there is no game to begin with, or nobody to tell. */
static bool watch(Command *command, const CompileRequest *request, Error *error) {
    Text paths = {0};
    uint64_t stamp = 0;
    bool is_sound = check_steadily(command, request, &paths, &stamp, error);
    const bool has_begun = is_sound || json_integer_value(json_object_get(command->json, "errors")) > 0;
    while (has_begun && !paths.failed) {
        if (!option_is_given(&command->options, OPTION_JSON))
            announce(command);
        output_deliver(command, is_sound ? NULL : error);
        if (output_has_failed())
            break;
        watch_await_change(&paths, stamp);
        is_sound = check_steadily(command, request, &paths, &stamp, error);
    }
    const bool has_memory = !paths.failed || error_out_of_memory(error);
    text_free(&paths);
    return has_memory && has_begun;
}

static bool run(Command *command, Error *error) {
    CompileRequest request;
    if (!open_request(command, &request, error))
        return false;
    request.is_only_checked = true;
    return option_is_given(&command->options, OPTION_WATCH) ? watch(command, &request, error)
                                                            : check(command, &request, NULL, error);
}

const Verb verb_check = {
    .name = "check",
    .summary = "report the game's errors and warnings",
    .needs = NEEDS_SOURCE,
    .options = OPTION_LIST(OPTION_WATCH),
    .run = run,
};
